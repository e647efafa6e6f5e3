#ifndef RUNDIR_BLOCKS_H
#define RUNDIR_BLOCKS_H

/* The framing of the journal and of the task list: blocks with a marker, a length and checksums. */

#include "base/buffer.h"

enum { BLOCK_HEAD_SIZE = 32 };

/* A block's body is `first` and then `second`, so that a large value need not be copied. */
void block_put_head(struct buffer *into, uint32_t kind, struct bytes first, struct bytes second);

struct block {
    uint32_t kind;
    uint64_t offset; /* of the body */
    struct bytes body;
};

enum block_state {
    BLOCK_WHOLE,
    BLOCK_ABSENT, /* the file ends here, or within this block */
    BLOCK_DAMAGED,
    BLOCK_UNREADABLE, /* errno is set */
};

/* Reads the block at `offset` into `storage`, replacing what was there. */
enum block_state block_read(int fd, uint64_t offset, struct buffer *storage, struct block *block);

/* The offset of the first whole block after `offset`, or 0 if there is none. */
uint64_t block_find(int fd, uint64_t offset, struct buffer *storage);

static inline uint64_t block_end(const struct block *block)
{
    return block->offset + block->body.size;
}

#endif
