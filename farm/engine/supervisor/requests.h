#ifndef SUPERVISOR_REQUESTS_H
#define SUPERVISOR_REQUESTS_H

/* The master's recalls and cancellations that have not been answered. {0} is none. */

#include "engine/supervisor/batches.h"

struct requests {
    uint64_t recall;        /* at most this many tasks */
    struct buffer cancels;  /* ids, as words */
    bool cancel_is_running; /* so the interpreter has to end before that one can be answered */
};

/* `channel` is NULL if there is no interpreter. */
void requests_serve(struct requests *requests, struct batches *batches, struct channel *channel,
                    struct outbox *outbox);

void requests_clear(struct requests *requests);

#endif
