/* A long task's checkpoints and progress.
 *
 * A checkpoint is its number, how often the task had called guest_restore, and the state. A task
 * may have several phases that each begin with that call, so only the same call gets the state
 * back. The phases before it run again, and their checkpoints are not news. */

#include "guest/guest.h"

#include "guest/ring.h"

static bool is_in_task(const struct guest *guest)
{
    return guest->in_task && !guest_is_fork();
}

void guest_checkpoint(struct guest *guest, struct bytes state)
{
    struct long_task *task = &guest->long_task;
    if (!is_in_task(guest))
        return;
    task->used = true;
    const uint64_t phase = task->phase > 0 ? task->phase : 1;
    const struct hash content = hash_bytes(state, phase);
    /* Saving the same state again is no progress, or a task could be retried for ever. */
    if (phase < task->saved_phase || hash_equal(content, task->content))
        return;
    task->content = content;
    struct buffer head = {0};
    put_count(&head, ++task->number);
    put_count(&head, phase);
    guest->staging.failed |= head.failed;
    const struct question note = {0, guest->task.id, TOPIC_CHECKPOINT,
                                  (struct bytes){NULL, head.size + state.size}};
    record_begin_question(&guest->staging, RECORD_NOTE, &note);
    buffer_add_bytes(&guest->staging, buffer_bytes(&head));
    buffer_free(&head);
    ring_write_staged(guest);
    ring_write(guest, state);
    ring_announce(guest);
}

struct bytes guest_restore(struct guest *guest)
{
    struct long_task *task = &guest->long_task;
    if (!is_in_task(guest))
        return (struct bytes){0};
    task->used = true;
    task->phase++;
    if (task->phase == 1 ? task->number > 0 : task->phase != task->saved_phase)
        return (struct bytes){0};
    struct cursor saved = cursor_on(guest_ask(guest, TOPIC_RESTORE, (struct bytes){0}));
    const uint64_t number = cursor_count(&saved);
    task->saved_phase = cursor_count(&saved);
    if (saved.bad || task->saved_phase != task->phase)
        return (struct bytes){0};
    const struct bytes state = cursor_take(&saved, saved.left);
    task->number = number;
    task->content = hash_bytes(state, task->phase);
    task->restored = true;
    task->has_progress = false;
    return state;
}

void guest_progress(struct guest *guest, double done, double total)
{
    struct long_task *task = &guest->long_task;
    struct channel *channel = guest->channel;
    if (!is_in_task(guest))
        return;
    atomic_store_explicit(&channel->progress_done, done, memory_order_relaxed);
    atomic_store_explicit(&channel->progress_total, total, memory_order_relaxed);
    if (task->has_progress)
        return;
    task->used = task->has_progress = true;
    channel->progress_from = task->restored ? done : 0;
    channel->progress_since = guest->now;
}
