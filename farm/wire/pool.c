#include "wire/pool.h"

#include <errno.h>
#include <sys/socket.h>

size_t pool_begin(struct buffer *messages, enum pool_kind kind, uint32_t number)
{
    const size_t start = messages->size;
    buffer_add(messages, &(struct pool_head){kind, number, 0}, sizeof(struct pool_head));
    return start;
}

void pool_end(struct buffer *messages, size_t start)
{
    const uint64_t size = messages->size - start - sizeof(struct pool_head);
    if (!messages->failed)
        memcpy(messages->data + start + offsetof(struct pool_head, size), &size, sizeof size);
}

bool pool_send(int fd, struct bytes messages)
{
    for (size_t done = 0; done < messages.size;) {
        const ssize_t sent = send(fd, messages.data + done, messages.size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool receive_all(int fd, uint8_t *into, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(fd, into + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool pool_receive(int fd, struct pool_head *head, struct buffer *body)
{
    buffer_clear(body);
    if (!receive_all(fd, (uint8_t *)head, sizeof *head) || !buffer_reserve(body, head->size + 1))
        return false;
    body->size = head->size;
    return receive_all(fd, body->data, body->size);
}
