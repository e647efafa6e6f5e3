#include "jobs/function/session_link.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/segment.h"

/* The session reads a message whole, so a report is cut at about this size. */
enum { REPORT_SIZE = 256 << 10 };

/* Lets large results go out while the session is busy with earlier ones. The system may grant less.
 */
enum { SOCKET_ROOM = 4 << 20 };

struct session_link session_link_on(int fd)
{
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_ROOM}, sizeof(int));
    return (struct session_link){.events = {fd, POLLIN, 0}, .segments = segments_none()};
}

void session_link_free(struct session_link *link)
{
    buffer_free(&link->body);
    buffer_free(&link->outbox);
    segments_free(&link->segments);
}

static void give_up(struct session_link *link)
{
    link->gone = true;
    link->events.fd = -1;
}

static bool receive(struct session_link *link)
{
    if (!pool_receive(link->events.fd, &link->head, &link->body))
        return false;
    const struct bytes body = buffer_bytes(&link->body);
    if (link->head.kind == POOL_SEGMENT)
        segments_add(&link->segments, body, segment_receive(link->events.fd));
    else if (link->head.kind == POOL_KEEP)
        segments_keep(&link->segments, body);
    else
        link->has_message = true;
    return true;
}

bool session_link_peek(struct session_link *link)
{
    while (!link->has_message && poll(&(struct pollfd){link->events.fd, POLLIN, 0}, 1, 0) > 0)
        if (!receive(link))
            give_up(link);
    return link->has_message;
}

static void close_message(struct session_link *link)
{
    if (link->open)
        pool_end(&link->outbox, link->start);
    link->open = link->reporting = false;
}

struct buffer *session_link_say(struct session_link *link, enum pool_kind kind, uint32_t number)
{
    close_message(link);
    link->start = pool_begin(&link->outbox, kind, number);
    link->open = true;
    link->reporting = kind == POOL_REPORT;
    return &link->outbox;
}

struct buffer *session_link_report(struct session_link *link)
{
    return link->reporting && link->outbox.size - link->start < REPORT_SIZE
               ? &link->outbox
               : session_link_say(link, POOL_REPORT, 0);
}

void session_link_flush(struct session_link *link)
{
    struct buffer *outbox = &link->outbox;
    close_message(link);
    if (outbox->failed)
        give_up(link);
    if (link->gone || session_link_unsent(link) == 0)
        return;
    const ssize_t sent = send(link->events.fd, outbox->data + link->sent, session_link_unsent(link),
                              MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR)
        give_up(link);
    link->sent += sent > 0 ? (size_t)sent : 0;
    if (link->sent > 4 * session_link_unsent(link)) {
        buffer_drop(outbox, link->sent);
        link->sent = 0;
    }
    link->events.events = outbox->size > 0 ? POLLIN | POLLOUT : POLLIN;
}

void session_link_wait(struct session_link *link, double seconds)
{
    session_link_flush(link);
    if (link->outbox.size == 0)
        buffer_clear(&link->outbox);
    if (!link->gone && !link->has_message)
        poll(&link->events, 1, (int)(seconds * 1000));
}
