#include "rundir/leases/share.h"

static bool is_wanted(const struct share *share, uint64_t task)
{
    return share->wanted->includes(share->wanted, task);
}

static uint64_t count_wanted(const struct share *share, const struct task_block *block)
{
    uint64_t count = 0;
    for (uint64_t task = block->next; task < block->end; task++)
        count += is_wanted(share, task);
    return count;
}

void share_add(struct share *share, struct task_block block)
{
    block.next = block.first;
    if (task_block_is_empty(block) || !buffer_reserve(&share->blocks, sizeof block))
        return;
    buffer_add(&share->blocks, &block, sizeof block);
    share->stock += count_wanted(share, &block);
}

/* Splits a block around a task that was taken from it. */
static void cut_out(struct share *share, size_t index, uint64_t task)
{
    if (!buffer_reserve(&share->blocks, sizeof(struct task_block)))
        return;
    struct task_block *block = &share_blocks(share)[index];
    const struct task_block front = {block->first, task, task, block->used};
    block->first = task + 1;
    if (task_block_is_empty(front))
        return;
    if (!task_block_is_empty(*block)) {
        memmove(block + 1, block, (share_block_count(share) - index) * sizeof *block);
        share->blocks.size += sizeof *block;
        share->current++;
    }
    *block = front;
}

/* The task leaves its old block, or an heir would run it even after it was given to a third job. */
void share_restore(struct share *share, uint64_t task)
{
    for (size_t i = share_block_count(share); i-- > 0;) {
        if (share_blocks(share)[i].first <= task && task < share_blocks(share)[i].next) {
            cut_out(share, i, task);
            break;
        }
    }
    const size_t count = share_block_count(share);
    if (count > share->current && share_blocks(share)[count - 1].end == task) {
        share_blocks(share)[count - 1].end++;
        share->stock += is_wanted(share, task);
    } else {
        share_add(share, (struct task_block){.first = task, .end = task + 1});
    }
}

void share_recount(struct share *share)
{
    share->stock = 0;
    for (size_t i = share->current; i < share_block_count(share); i++)
        share->stock += count_wanted(share, &share_blocks(share)[i]);
}

bool share_take(struct share *share, uint64_t *task)
{
    for (; share->current < share_block_count(share); share->current++) {
        struct task_block *block = &share_blocks(share)[share->current];
        while (block->next < block->end) {
            if (is_wanted(share, *task = block->next++)) {
                share->stock--;
                return true;
            }
        }
    }
    share->stock = 0;
    return false;
}

struct task_block share_cut(struct share *share, uint64_t count)
{
    struct task_block *longest = NULL;
    for (size_t i = share->current; i < share_block_count(share); i++) {
        struct task_block *block = &share_blocks(share)[i];
        while (block->end > block->next && !is_wanted(share, block->next))
            block->next++;
        if (!longest || block->end - block->next > longest->end - longest->next)
            longest = block;
    }
    if (!longest)
        return (struct task_block){0};
    struct task_block cut = *longest;
    uint64_t found = 0;
    while (found < count && longest->end > longest->next)
        found += is_wanted(share, --longest->end);
    share->stock -= found;
    cut.first = cut.next = longest->end;
    return cut;
}

void share_clear(struct share *share)
{
    buffer_free(&share->blocks);
    *share = (struct share){.wanted = share->wanted};
}
