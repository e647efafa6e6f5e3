#include "engine/supervisor/batches.h"

static size_t slot_of(const struct batch *batch)
{
    return batch->serial % CLAIM_SLOTS;
}

static struct cursor unfinished_tasks(const struct batch *batch)
{
    struct cursor cursor = cursor_on(buffer_bytes(&batch->tasks));
    cursor_take(&cursor, batch->finished_size);
    return cursor;
}

static void remove_batch(struct batches *batches, size_t index)
{
    buffer_free(&batches->held[index].tasks);
    buffer_free(&batches->held[index].attempts.checkpoint);
    batches->count--;
    memmove(&batches->held[index], &batches->held[index + 1],
            (batches->count - index) * sizeof *batches->held);
}

static bool slot_is_taken(const struct batches *batches, uint32_t serial)
{
    for (size_t i = 0; i < batches->count; i++)
        if (slot_of(&batches->held[i]) == serial % CLAIM_SLOTS)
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
        (struct batch){*tasks, (uint32_t)count, .serial = batches->serial};
    *tasks = (struct buffer){0};
    return true;
}

void batches_offer(struct batches *batches, struct channel *channel, struct feed *feed)
{
    for (struct batch *batch = batches->held; batch < batches->held + batches->count; batch++) {
        if (batch->offered)
            continue;
        batch->offered = true;
        channel->claims[slot_of(batch)] =
            claims_pack((struct claims){batch->serial, 0, batch->count});
        const struct frame frame = {FRAME_BATCH, .serial = batch->serial,
                                    .attempt = batch->attempts.lost + 1};
        feed_add(feed, frame, buffer_bytes(&batch->tasks));
    }
}

bool batches_match(const struct batches *batches, const struct channel *channel)
{
    for (const struct batch *batch = batches->held; batch < batches->held + batches->count;
         batch++) {
        const struct claims claims = claims_unpack(channel->claims[slot_of(batch)]);
        if (batch->offered &&
            (claims.serial != (batch->serial & 0xffff) || claims.limit != batch->count ||
             claims.next > claims.limit || claims.next < batch->finished))
            return false;
    }
    return true;
}

uint64_t batches_unfinished(const struct batches *batches)
{
    uint64_t total = 0;
    for (size_t i = 0; i < batches->count; i++)
        total += batches->held[i].count - batches->held[i].finished;
    return total;
}

bool batches_hold(const struct batches *batches, uint64_t id)
{
    for (const struct batch *batch = batches->held; batch < batches->held + batches->count;
         batch++) {
        struct cursor cursor = unfinished_tasks(batch);
        struct task task;
        for (uint32_t i = batch->finished; i < batch->count && task_read(&cursor, &task); i++)
            if (task.id == id)
                return true;
    }
    return false;
}

uint64_t batches_first_id(const struct batches *batches)
{
    if (batches->count == 0)
        return NO_TASK;
    struct cursor cursor = unfinished_tasks(&batches->held[0]);
    return cursor_count(&cursor);
}

bool batches_finish(struct batches *batches, uint64_t id)
{
    if (batches->count == 0)
        return false;
    struct batch *batch = &batches->held[0];
    struct cursor cursor = unfinished_tasks(batch);
    struct task task;
    if (!task_read(&cursor, &task) || task.id != id)
        return false;
    batch->finished_size = batch->tasks.size - cursor.left;
    if (batch->attempts.checkpoint.data)
        buffer_free(&batch->attempts.checkpoint);
    batch->attempts = (struct attempts){0};
    if (++batch->finished == batch->count)
        remove_batch(batches, 0);
    return true;
}

void batches_keep_checkpoint(struct batches *batches, struct bytes checkpoint)
{
    struct attempts *attempts = &batches->held[0].attempts;
    if (checkpoint_number(checkpoint) <= checkpoint_number(buffer_bytes(&attempts->checkpoint)))
        return;
    attempts->checkpoint.size = 0;
    buffer_add_bytes(&attempts->checkpoint, checkpoint);
    attempts->lost_in_a_row = 0;
}

/* A task that has crashed counts as started, so that it stays here with its attempts. */
static uint32_t count_started(const struct batch *batch, uint64_t word)
{
    const uint32_t least = batch->finished + (batch->attempts.lost > 0);
    const uint32_t claimed = claims_unpack(word).next;
    return claimed < least ? least : claimed > batch->count ? batch->count : claimed;
}

static uint64_t load_claims(const struct batch *batch, const struct channel *channel)
{
    return channel && batch->offered ? channel->claims[slot_of(batch)] : 0;
}

static uint32_t take_back(struct batch *batch, struct channel *channel, uint64_t most)
{
    for (;;) {
        uint64_t word = load_claims(batch, channel);
        struct claims claims = claims_unpack(word);
        const uint32_t unstarted = batch->count - count_started(batch, word);
        const uint32_t taken = most < unstarted ? (uint32_t)most : unstarted;
        claims.limit = batch->count - taken;
        if (!channel || !batch->offered ||
            atomic_compare_exchange_strong(&channel->claims[slot_of(batch)], &word,
                                           claims_pack(claims))) {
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
        const struct batch *batch = &batches->held[i];
        struct cursor cursor = unfinished_tasks(batch);
        task_skip(&cursor, batch->count - batch->finished);
        buffer_add_bytes(tasks, task_skip(&cursor, taken[i]));
    }
    for (size_t i = batches->count; i-- > 0;)
        if (batches->held[i].finished == batches->held[i].count)
            remove_batch(batches, i);
    return total;
}

void batches_recall(struct batches *batches, struct channel *channel, uint64_t most,
                    struct outbox *outbox)
{
    uint64_t left = 1; /* the task that is running, or is about to */
    for (const struct batch *batch = batches->held; batch < batches->held + batches->count; batch++)
        left += batch->count - count_started(batch, load_claims(batch, channel));

    struct buffer tasks = {0};
    const uint64_t total =
        take_back_last(batches, channel, most < left / 2 ? most : left / 2, &tasks);
    outbox->records.failed |= tasks.failed;
    outbox_add_numbered(outbox, RECORD_RETURNED, total, buffer_bytes(&tasks));
    buffer_free(&tasks);
}

/* Tasks can only be taken from a batch's end, so all unstarted ones are, and the others among them
 * become a new batch. */
bool batches_withdraw(struct batches *batches, struct channel *channel, uint64_t id)
{
    if (!channel && batches_finish(batches, id)) {
        batches_rewind(batches);
        return true;
    }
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
    batches_add(batches, &kept, count);
    buffer_free(&unstarted);
    return count < total;
}

bool batches_first_is_claimed(const struct batches *batches, const struct channel *channel)
{
    const struct batch *first = &batches->held[0];
    return batches->count > 0 && claims_unpack(load_claims(first, channel)).next > first->finished;
}

void batches_rewind(struct batches *batches)
{
    for (struct batch *batch = batches->held; batch < batches->held + batches->count; batch++) {
        if (batch->finished > 0)
            buffer_drop(&batch->tasks, batch->finished_size);
        batch->count -= batch->finished;
        batch->finished_size = batch->finished = 0;
        batch->offered = false;
    }
}

void batches_clear(struct batches *batches)
{
    while (batches->count > 0)
        remove_batch(batches, batches->count - 1);
}
