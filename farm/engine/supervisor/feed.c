#include "engine/supervisor/feed.h"

#include <sys/socket.h>

void feed_add_job(struct feed *feed, struct frame frame, struct bytes setup)
{
    frame.size = setup.size;
    buffer_add(&feed->frames, &frame, sizeof frame);
    feed->setup = setup;
    feed->setup_at = feed->frames.size;
}

void feed_add(struct feed *feed, struct frame frame, struct bytes body)
{
    frame.size = body.size;
    buffer_add(&feed->frames, &frame, sizeof frame);
    buffer_add_bytes(&feed->frames, body);
}

bool feed_send(struct feed *feed, int socket)
{
    bool moved = false;
    for (; !feed_is_empty(feed) && !feed->frames.failed; moved = true) {
        const size_t end = feed->setup.size > 0 ? feed->setup_at : feed->frames.size;
        const bool in_setup = feed->sent == end;
        const struct bytes part =
            in_setup ? feed->setup
                     : (struct bytes){feed->frames.data + feed->sent, end - feed->sent};
        const ssize_t sent = send(socket, part.data, part.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0)
            break;
        if (in_setup)
            feed->setup = (struct bytes){part.data + sent, part.size - (size_t)sent};
        else
            feed->sent += (size_t)sent;
        if (feed->sent == feed->frames.size && feed->setup.size == 0) {
            buffer_clear(&feed->frames);
            feed->sent = 0;
        }
    }
    return moved;
}
