#ifndef FUNCTION_SESSION_LINK_H
#define FUNCTION_SESSION_LINK_H

/* Rank 0's end of its socket to the R session. What it sends waits here while the session does not
 * read, so a busy or suspended session stalls no rank. */

#include <poll.h>

#include "jobs/function/segments.h"
#include "wire/pool.h"

struct session_link {
    struct pollfd events; /* the socket, and what is worth waking for */
    bool gone;
    bool has_message;
    struct pool_head head;
    struct buffer body;
    struct buffer outbox;
    size_t sent;
    size_t start; /* of the last message in the outbox, while that is open */
    bool open;
    bool reporting; /* the open message is a report */
    struct segments segments;
};

struct session_link session_link_on(int fd);
void session_link_free(struct session_link *link);

/* Whether a message is in `head` and `body`. It stays there until `has_message` is cleared. Those
 * about segments are dealt with here. */
bool session_link_peek(struct session_link *link);

/* Start a message or go on with a report, and return where to append its body. */
struct buffer *session_link_say(struct session_link *link, enum pool_kind kind, uint32_t number);
struct buffer *session_link_report(struct session_link *link);

/* Sends as much as the socket takes now. */
void session_link_flush(struct session_link *link);

/* Sleeps until there is a message or room to send, for at most `seconds`. */
void session_link_wait(struct session_link *link, double seconds);

static inline size_t session_link_unsent(const struct session_link *link)
{
    return link->outbox.size - link->sent;
}

#endif
