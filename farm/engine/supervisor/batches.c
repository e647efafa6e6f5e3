#include "engine/supervisor/batches.h"

static _Atomic uint64_t *slot_of(struct channel *channel, const struct batch *batch)
{
    return &channel->claims[batch->serial % CLAIM_SLOTS];
}

static void remove_batch(struct batches *batches, size_t index)
{
    buffer_free(&batches->held[index].tasks);
    batches->count--;
    memmove(&batches->held[index], &batches->held[index + 1],
            (batches->count - index) * sizeof *batches->held);
}

static bool slot_is_taken(const struct batches *batches, uint32_t serial)
{
    for (size_t i = 0; i < batches->count; i++)
        if (batches->held[i].serial % CLAIM_SLOTS == serial % CLAIM_SLOTS)
            return true;
    return false;
}

bool batches_add(struct batches *batches, struct buffer *tasks, uint64_t count)
{
    if (batches->count == CLAIM_SLOTS || count == 0 || count > BATCH_MOST_TASKS || tasks->failed) {
        buffer_free(tasks);
        return false;
    }
    do
        batches->serial++;
    while (slot_is_taken(batches, batches->serial));
    batches->held[batches->count++] =
        (struct batch){*tasks, (uint32_t)count, .attempt = 1, .serial = batches->serial};
    *tasks = (struct buffer){0};
    return true;
}

void batches_offer(struct batches *batches, struct channel *channel, struct buffer *frames)
{
    for (struct batch *batch = batches->held; batch < batches->held + batches->count; batch++) {
        if (batch->offered)
            continue;
        batch->offered = true;
        *slot_of(channel, batch) = claims_pack((struct claims){batch->serial, 0, batch->count});
        const struct frame frame = {
            FRAME_BATCH, batch->tasks.size, batch->serial, batch->attempt, {0}};
        buffer_add(frames, &frame, sizeof frame);
        buffer_add_bytes(frames, buffer_bytes(&batch->tasks));
    }
}

bool batches_finish_one(struct batches *batches)
{
    if (batches->count == 0 || ++batches->held[0].finished < batches->held[0].count)
        return false;
    remove_batch(batches, 0);
    return true;
}

/* A task that has crashed stays here, with its count of attempts. */
static uint32_t count_started(const struct batch *batch, struct channel *channel)
{
    const uint32_t claimed = batch->offered ? claims_unpack(*slot_of(channel, batch)).next : 0;
    return claimed == 0 && batch->attempt > 1 ? 1 : claimed;
}

static uint32_t take_back(struct batch *batch, struct channel *channel, uint64_t most)
{
    for (;;) {
        uint64_t word = batch->offered ? *slot_of(channel, batch) : 0;
        struct claims claims = claims_unpack(word);
        const uint32_t unstarted = batch->count - count_started(batch, channel);
        const uint32_t taken = most < unstarted ? (uint32_t)most : unstarted;
        claims.limit = batch->count - taken;
        if (!batch->offered ||
            atomic_compare_exchange_strong(slot_of(channel, batch), &word, claims_pack(claims))) {
            batch->count -= taken;
            return taken;
        }
    }
}

/* Takes back the last `most` unstarted tasks, in their order, and returns how many there were. */
static uint64_t take_back_last(struct batches *batches, struct channel *channel, uint64_t most,
                               struct buffer *tasks)
{
    uint32_t taken[CLAIM_SLOTS] = {0};
    uint64_t total = 0;
    for (size_t i = batches->count; i-- > 0 && total < most;)
        total += taken[i] = take_back(&batches->held[i], channel, most - total);
    for (size_t i = 0; i < batches->count; i++) {
        struct cursor cursor = cursor_on(buffer_bytes(&batches->held[i].tasks));
        task_skip(&cursor, batches->held[i].count);
        buffer_add_bytes(tasks, task_skip(&cursor, taken[i]));
    }
    for (size_t i = batches->count; i-- > 0;)
        if (batches->held[i].finished == batches->held[i].count)
            remove_batch(batches, i);
    return total;
}

void batches_recall(struct batches *batches, struct channel *channel, uint64_t most,
                    struct buffer *report)
{
    uint64_t left = 1; /* the task that is running, or is about to */
    for (size_t i = 0; i < batches->count; i++)
        left += batches->held[i].count - count_started(&batches->held[i], channel);
    most = most < left / 2 ? most : left / 2;

    struct buffer tasks = {0};
    const uint64_t total = take_back_last(batches, channel, most, &tasks);
    record_put_numbered(report, RECORD_RETURNED, total, buffer_bytes(&tasks));
    report->failed |= tasks.failed;
    buffer_free(&tasks);
}

bool batches_hold(const struct batches *batches, uint64_t id)
{
    for (const struct batch *batch = batches->held; batch < batches->held + batches->count;
         batch++) {
        struct cursor cursor = cursor_on(buffer_bytes(&batch->tasks));
        struct task task;
        for (uint32_t i = 0; i < batch->count && task_read(&cursor, &task); i++)
            if (task.id == id && i >= batch->finished)
                return true;
    }
    return false;
}

/* Tasks can only be taken from a batch's end, so all unstarted ones are, and the others among them
 * become a new batch. */
bool batches_withdraw(struct batches *batches, struct channel *channel, uint64_t id)
{
    if (!batches_hold(batches, id))
        return false;
    struct buffer unstarted = {0}, kept = {0};
    const uint64_t total = take_back_last(batches, channel, BATCH_MOST_TASKS, &unstarted);
    uint64_t count = 0;
    struct task task;
    for (struct cursor cursor = cursor_on(buffer_bytes(&unstarted));
         cursor.left > 0 && task_read(&cursor, &task);) {
        if (task.id != id) {
            task_put(&kept, &task);
            count++;
        }
    }
    if (count > 0)
        batches_add(batches, &kept, count);
    buffer_free(&unstarted);
    return count < total;
}

static void drop_tasks(struct batch *batch, uint32_t count)
{
    if (count == 0)
        return;
    struct cursor cursor = cursor_on(buffer_bytes(&batch->tasks));
    buffer_drop(&batch->tasks, task_skip(&cursor, count).size);
    batch->count -= count;
    batch->finished = 0;
    batch->attempt = 1;
}

bool batches_rewind(struct batches *batches, const struct channel *channel)
{
    if (batches->count == 0)
        return false;
    struct batch *first = &batches->held[0];
    const struct claims claims = claims_unpack(channel->claims[first->serial % CLAIM_SLOTS]);
    const bool begun = first->offered && claims.next > first->finished;
    drop_tasks(first, first->finished);
    for (size_t i = 0; i < batches->count; i++)
        batches->held[i].offered = false;
    return begun;
}

uint64_t batches_first_id(const struct batches *batches)
{
    struct cursor cursor = cursor_on(buffer_bytes(&batches->held[0].tasks));
    struct task task;
    task_read(&cursor, &task);
    return task.id;
}

void batches_drop_first(struct batches *batches)
{
    drop_tasks(&batches->held[0], 1);
    if (batches->held[0].count == 0)
        remove_batch(batches, 0);
}

void batches_clear(struct batches *batches)
{
    while (batches->count > 0)
        remove_batch(batches, batches->count - 1);
}
