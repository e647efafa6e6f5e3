#ifndef FUNCTION_ROW_QUEUE_H
#define FUNCTION_ROW_QUEUE_H

/* Rows that a session has sent, as the bodies of POOL_ROWS. Each body is freed once it is read. */

#include "rundir/tasklist.h"
#include "wire/cursor.h"

/* {0} is empty. */
struct row_queue {
    bool positional;
    size_t bytes;
    struct row_block *first;
    struct row_block *last;
};

/* Takes the body, unless memory has run out. */
bool row_queue_add(struct row_queue *queue, struct buffer *body);

/* False if there is no row now. It is valid until the next call of this. */
bool row_queue_take(struct row_queue *queue, uint64_t *index, struct row *row);

void row_queue_free(struct row_queue *queue);

#endif
