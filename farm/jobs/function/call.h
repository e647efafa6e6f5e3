#ifndef FUNCTION_CALL_H
#define FUNCTION_CALL_H

/* One call of an R session, on rank 0: what its two kinds share. folder_call.c keeps the results in
 * a run directory, and stream_call.c sends them back. */

#include "engine/run.h"
#include "jobs/function/row_queue.h"
#include "jobs/function/session_link.h"

struct call {
    struct handler handler; /* passes questions to the session, and obeys what that sends */
    struct session_link *link;
    struct pool_call given;
    struct row_queue rows;
    bool rows_wait; /* in the session, to be asked for */
    bool has_all_rows;
    uint64_t done;
    uint64_t failed;
};

/* Reads the struct pool_call from the start of a POOL_CALL's body. */
struct call call_open(struct session_link *link, struct cursor *body);

/* Takes in the rows that have come for any worker. False if the call was cancelled, the session
 * has gone, or memory has run out. */
bool call_gather(struct call *call);

/* As a task_source answers. The row is valid until the next call of this. */
enum supply call_take_row(struct call *call, uint64_t *index, struct row *row);

bool call_is_late(const struct call *call);

/* Starts a POOL_PROGRESS or a POOL_END. */
struct buffer *call_tell_standing(const struct call *call, enum pool_kind kind, uint32_t number);

#endif
