#ifndef SUPERVISOR_FEED_H
#define SUPERVISOR_FEED_H

/* The frames on their way down an interpreter's socket. {0} is empty. */

#include "wire/channel.h"

struct feed {
    struct buffer frames;
    size_t sent;
    struct bytes setup; /* what is left of it; being large, it is sent from where it is */
    size_t setup_at;    /* where in `frames` it belongs */
};

/* `setup` is borrowed until it has been sent. */
void feed_add_job(struct feed *feed, struct frame frame, struct bytes setup);
void feed_add(struct feed *feed, struct frame frame, struct bytes body);

static inline bool feed_is_empty(const struct feed *feed)
{
    return feed->frames.size == 0;
}

/* Sends what the socket takes now. Returns whether that was anything. */
bool feed_send(struct feed *feed, int socket);

#endif
