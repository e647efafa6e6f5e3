#include "wire/pool.h"

#include <errno.h>
#include <sys/socket.h>

bool pool_send(int fd, struct pool_head head, struct bytes body)
{
    head.size = body.size;
    struct iovec parts[] = {{&head, sizeof head}, {(uint8_t *)body.data, body.size}};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t sent =
            sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        for (size_t i = 0; i < 2 && sent > 0; i++) {
            const size_t step = (size_t)sent < parts[i].iov_len ? (size_t)sent : parts[i].iov_len;
            parts[i] = (struct iovec){(uint8_t *)parts[i].iov_base + step, parts[i].iov_len - step};
            sent -= (ssize_t)step;
        }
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
