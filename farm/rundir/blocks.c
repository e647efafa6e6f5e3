#include "rundir/blocks.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"

static const uint8_t marker[4] = {0xf5, 'R', 'F', 'B'};

struct head {
    uint8_t marker[4];
    uint32_t kind;
    uint64_t size;
    uint64_t body_check;
    uint64_t head_check; /* so that a damaged size is never believed */
};

_Static_assert(sizeof(struct head) == BLOCK_HEAD_SIZE, "the head has no padding");

static uint64_t check_head(const struct head *head)
{
    return hash_short((struct bytes){(const uint8_t *)head, offsetof(struct head, head_check)}, 0);
}

void block_put_head(struct buffer *into, uint32_t kind, struct bytes first, struct bytes second)
{
    struct head head = {.kind = kind, .size = first.size + second.size};
    memcpy(head.marker, marker, sizeof marker);
    head.body_check = hash_joined(first, second);
    head.head_check = check_head(&head);
    buffer_add(into, &head, sizeof head);
}

enum block_state block_read(int fd, uint64_t offset, struct buffer *storage, struct block *block)
{
    struct head head;
    struct stat status;
    int64_t got = file_read_at(fd, (uint8_t *)&head, sizeof head, offset);
    if (got < 0 || fstat(fd, &status) != 0)
        return BLOCK_UNREADABLE;
    if (got < BLOCK_HEAD_SIZE)
        return BLOCK_ABSENT;
    if (memcmp(head.marker, marker, sizeof marker) != 0 || head.head_check != check_head(&head))
        return BLOCK_DAMAGED;
    if (head.size > (uint64_t)status.st_size)
        return BLOCK_ABSENT;

    buffer_clear(storage);
    if (!buffer_reserve(storage, head.size)) {
        errno = ENOMEM;
        return BLOCK_UNREADABLE;
    }
    got = file_read_at(fd, storage->data, head.size, offset + sizeof head);
    if (got < 0)
        return BLOCK_UNREADABLE;
    if ((uint64_t)got < head.size)
        return BLOCK_ABSENT;
    storage->size = head.size;
    *block = (struct block){head.kind, offset + sizeof head, buffer_bytes(storage)};
    return hash_short(block->body, 0) == head.body_check ? BLOCK_WHOLE : BLOCK_DAMAGED;
}

uint64_t block_find(int fd, uint64_t offset, struct buffer *storage)
{
    uint8_t window[64 << 10];
    struct block block;
    for (offset++;;) {
        const int64_t got = file_read_at(fd, window, sizeof window, offset);
        if (got < BLOCK_HEAD_SIZE)
            return 0;
        const uint8_t *end = window + got;
        for (const uint8_t *at = window;
             (at = memmem(at, (size_t)(end - at), marker, sizeof marker)); at++) {
            const uint64_t candidate = offset + (uint64_t)(at - window);
            if (block_read(fd, candidate, storage, &block) == BLOCK_WHOLE)
                return candidate;
        }
        offset += (uint64_t)got - (sizeof marker - 1);
    }
}
