#ifndef ENGINE_CONVERT_H
#define ENGINE_CONVERT_H

/* Between the public header's types and the inner ones. */

#include "base/error.h"
#include "base/status.h"
#include "rankfarm.h"
#include "wire/records.h"

_Static_assert((int)RANKFARM_DONE == RUN_DONE && (int)RANKFARM_STOPPED == RUN_STOPPED &&
                   (int)RANKFARM_FAILED == RUN_REFUSED && (int)RANKFARM_LOST == RUN_BROKEN &&
                   (int)RANKFARM_CLOSED == RUN_CLOSED,
               "a status keeps its number across the public header");

static inline struct bytes bytes_in(rankfarm_bytes bytes)
{
    return (struct bytes){bytes.data, bytes.size};
}

static inline rankfarm_bytes bytes_out(struct bytes bytes)
{
    return (rankfarm_bytes){bytes.data, bytes.size};
}

void error_out(const struct error *error, rankfarm_error *public_error);

struct rules rules_in(const rankfarm_job *job);

/* Appends the set-up that runs `code` and then calls `function`, or with NULL the function that
 * each task's first field names. */
void setup_in(const char *code, const char *function, struct buffer *setup);

#endif
