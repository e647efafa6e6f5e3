#include "guest/ring.h"

#include <errno.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

void guest_give_up(const char *why)
{
    fprintf(stderr, "%s\n", why);
    _exit(1);
}

void ring_announce(struct guest *guest)
{
    send(CHANNEL_SOCKET, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    guest->announced = guest->head;
}

void ring_await_supervisor(struct guest *guest)
{
    eventfd_t count;
    ring_announce(guest);
    if (eventfd_read(CHANNEL_ROOM, &count) != 0 && errno != EINTR)
        guest_give_up("A task closed the interpreter's channel.");
}

static void await_reading(struct guest *guest, uint64_t tail)
{
    guest->channel->waiting = true;
    if (guest->channel->tail == tail)
        ring_await_supervisor(guest);
}

void ring_write(struct guest *guest, struct bytes bytes)
{
    struct channel *channel = guest->channel;
    while (bytes.size > 0) {
        const size_t at = guest->head % RING_SIZE;
        const uint64_t tail = atomic_load_explicit(&channel->tail, memory_order_acquire);
        size_t size = RING_SIZE - (guest->head - tail);
        if (size == 0) {
            await_reading(guest, tail);
            continue;
        }
        size = size < RING_SIZE - at ? size : RING_SIZE - at;
        size = size < bytes.size ? size : bytes.size;
        memcpy(channel->ring + at, bytes.data, size);
        guest->head += size;
        atomic_store_explicit(&channel->head, guest->head, memory_order_release);
        bytes = (struct bytes){bytes.data + size, bytes.size - size};
    }
}

void ring_write_staged(struct guest *guest)
{
    if (guest->staging.failed)
        guest_give_up("The interpreter ran out of memory.");
    ring_write(guest, buffer_bytes(&guest->staging));
    guest->staging.size = 0;
}

void ring_flush(struct guest *guest)
{
    for (uint64_t tail; (tail = guest->channel->tail) != guest->head;)
        await_reading(guest, tail);
}
