/* The master's outgoing half: it sends, recalls and cancels tasks, and knows where each is. */

#include "engine/master.h"

enum { BATCH_BYTES = 1 << 20 };

static void engage(struct master *master, int rank)
{
    struct rankfarm_farm *farm = master->farm;
    master->peers[rank].engaged = true;
    if (rank == 0) {
        supervisor_begin(farm->supervisor, master->rules, master->setup);
        return;
    }
    const struct bytes rules = {(const uint8_t *)master->rules, sizeof *master->rules};
    link_lend(farm->link, rank, MESSAGE_RULES, 0, rules);
    link_lend(farm->link, rank, MESSAGE_SETUP, 0, master->setup);
}

static uint32_t take_new(struct master *master, uint32_t most, struct buffer *batch)
{
    uint32_t count = 0;
    for (struct task task; count < most && batch->size < BATCH_BYTES; count++) {
        if ((master->supply = master->source->next(master->source, &task)) != SUPPLY_MORE)
            break;
        task_put(batch, &task);
    }
    scheduler_supply(master->scheduler, master->supply);
    return count;
}

/* False if there was nothing to send. */
static bool send_batch(struct master *master, int rank, struct action action)
{
    struct peer *peer = &master->peers[rank];
    struct task_queue *queue = action.kind == ACTION_SEND_BOUND ? &peer->bound : &master->returned;
    struct message batch = {.rank = rank, .kind = MESSAGE_BATCH};
    const uint32_t count = action.kind == ACTION_SEND_NEW
                               ? take_new(master, action.count, &batch.body)
                               : task_queue_take(queue, action.count, BATCH_BYTES, &batch.body);
    scheduler_sent(master->scheduler, action, count);
    if (count == 0)
        return false;
    id_list_add_batch(&peer->held, buffer_bytes(&batch.body));
    master_check_memory(master, peer->held.ids.failed);
    if (!peer->engaged)
        engage(master, rank);
    batch.number = count;
    if (rank == 0)
        supervisor_add(master->farm->supervisor, &batch.body, count);
    else
        link_send(master->farm->link, &batch);
    return true;
}

static void recall(struct master *master, int rank, uint32_t most)
{
    if (rank == 0)
        supervisor_recall(master->farm->supervisor, most);
    else
        link_lend(master->farm->link, rank, MESSAGE_RECALL, most, (struct bytes){0});
}

bool dispatch(struct master *master)
{
    const struct rankfarm_farm *farm = master->farm;
    bool acted = false;
    scheduler_supply(master->scheduler, SUPPLY_MORE); /* "later" may be now */
    for (int turn = 0; turn < 2 * REPORTS_A_TURN && link_unsent_bytes(farm->link) < MOST_UNSENT;
         turn++) {
        const struct action action = scheduler_next(master->scheduler);
        const int rank = (int)action.worker + farm->first_worker;
        master->finished = action.kind == ACTION_FINISH;
        if (action.kind == ACTION_WAIT || action.kind == ACTION_FINISH)
            break;
        if (action.kind == ACTION_RECALL)
            recall(master, rank, action.count);
        acted |= action.kind == ACTION_RECALL || send_batch(master, rank, action);
    }
    return acted;
}

void master_bind(struct master *master, uint32_t worker, const struct task *task)
{
    struct task_queue *bound = &master->peers[(int)worker + master->farm->first_worker].bound;
    task_put(&bound->tasks, task);
    master_check_memory(master, bound->tasks.failed);
    scheduler_bind(master->scheduler, worker);
}

void master_recall(struct master *master)
{
    struct task task;
    for (struct cursor tasks = cursor_on(buffer_bytes(&master->returned.tasks));
         tasks.left > 0 && task_read(&tasks, &task);) {
        scheduler_cancel_returned(master->scheduler);
        master->source->take_back(master->source, task.id);
    }
    buffer_clear(&master->returned.tasks);
    scheduler_recall_all(master->scheduler);
}

int master_rank_of(const struct master *master, uint64_t id)
{
    int rank = link_size(master->farm->link) - 1;
    while (rank >= 0 && !id_list_has(&master->peers[rank].held, id))
        rank--;
    return rank;
}

static void tell_cancelled(struct master *master, uint64_t id)
{
    struct task_sink *sink = master->sink;
    master_stop_unless(master, !sink->cancelled || sink->cancelled(sink, id));
}

/* False if the task does not wait at the master. */
static bool drop_waiting(struct master *master, uint64_t id)
{
    if (task_queue_remove(&master->returned, id)) {
        scheduler_cancel_returned(master->scheduler);
        return true;
    }
    for (int rank = 0; rank < link_size(master->farm->link); rank++) {
        if (task_queue_remove(&master->peers[rank].bound, id)) {
            scheduler_cancel_bound(master->scheduler, master_worker_of(master, rank));
            return true;
        }
    }
    return false;
}

void master_cancel(struct master *master, uint64_t id)
{
    const int rank = master_rank_of(master, id);
    if (rank < 0 && drop_waiting(master, id))
        tell_cancelled(master, id);
    if (rank < 0 || id_list_has(&master->cancelling, id))
        return;
    id_list_add(&master->cancelling, id);
    if (rank == 0)
        supervisor_cancel(master->farm->supervisor, id);
    else
        link_lend(master->farm->link, rank, MESSAGE_CANCEL, id, (struct bytes){0});
}

void master_interrupt(struct master *master, uint64_t id)
{
    const int rank = master_rank_of(master, id);
    if (rank == 0)
        supervisor_interrupt(master->farm->supervisor, id);
    else if (rank > 0)
        link_lend(master->farm->link, rank, MESSAGE_INTERRUPT, id, (struct bytes){0});
}

bool dispatch_release(struct master *master, int rank, uint64_t id)
{
    if (id_list_count(&master->cancelling) > 0)
        id_list_remove(&master->cancelling, id);
    return id_list_remove(&master->peers[rank].held, id);
}

/* A rank gives back its last tasks, and is sent none while it is asked for them. */
void dispatch_returned(struct master *master, int rank, uint32_t count, struct bytes tasks)
{
    id_list_drop_last(&master->peers[rank].held, count);
    buffer_add_bytes(&master->returned.tasks, tasks);
    master_check_memory(master, master->returned.tasks.failed);
    scheduler_returned(master->scheduler, master_worker_of(master, rank), count);
    for (size_t i = id_list_count(&master->cancelling); i-- > 0;) {
        const uint64_t id = id_list_at(&master->cancelling, i);
        if (drop_waiting(master, id)) {
            id_list_remove(&master->cancelling, id);
            tell_cancelled(master, id);
        }
    }
}

void dispatch_cancelled(struct master *master, int rank, uint64_t id)
{
    dispatch_release(master, rank, id);
    scheduler_cancel_held(master->scheduler, master_worker_of(master, rank));
    tell_cancelled(master, id);
}
