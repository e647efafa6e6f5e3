#ifndef LEASES_SHARE_H
#define LEASES_SHARE_H

/* The blocks of tasks that one job answers for. It takes tasks from their fronts, and gives their
 * backs away. A block may include tasks that need no running. */

#include "base/buffer.h"

/* Says which tasks are still to run. It is the first member of its owner's structure. */
struct wanted {
    bool (*includes)(const struct wanted *wanted, uint64_t task);
};

struct task_block {
    uint64_t first;
    uint64_t next; /* the tasks before it have been taken */
    uint64_t end;
    bool used; /* another job may have recorded some, so its holder reads the journals first */
};

static inline bool task_block_is_empty(struct task_block block)
{
    return block.first == block.end;
}

/* Set `wanted` and leave the rest 0. */
struct share {
    const struct wanted *wanted;
    struct buffer blocks;
    size_t current; /* the blocks before it have nothing left */
    uint64_t stock; /* wanted tasks that have not been taken */
};

static inline struct task_block *share_blocks(const struct share *share)
{
    return (struct task_block *)share->blocks.data;
}

static inline size_t share_block_count(const struct share *share)
{
    return share->blocks.size / sizeof(struct task_block);
}

/* Adds a block, none of whose tasks count as taken. */
void share_add(struct share *share, struct task_block block);

/* Takes back a task that was taken and not started. */
void share_restore(struct share *share, uint64_t task);

/* Counts the stock again, after `wanted` has changed its mind. */
void share_recount(struct share *share);

bool share_take(struct share *share, uint64_t *task);

/* Cuts up to `count` wanted tasks off the back of the longest block. */
struct task_block share_cut(struct share *share, uint64_t count);

void share_clear(struct share *share);

#endif
