#include "simulator.h"

#include <math.h>
#include <stdlib.h>

#include "engine/scheduler.h"

#define NONE UINT32_MAX

static const double report_age = 0.1;

struct task {
    uint32_t before;
    uint32_t after;
    uint8_t runs;
    uint8_t records;
    bool ends_batch;
};

/* A task is in one list at a time. */
struct list {
    uint32_t first;
    uint32_t last;
    uint32_t count;
};

static const struct list empty = {NONE, NONE, 0};

enum event_kind { BATCH_ARRIVES, RECALL_ARRIVES, TASK_ENDS, REPORT_IS_DUE, REPORT_ARRIVES };

struct event {
    double time;
    uint64_t order;
    enum event_kind kind;
    uint32_t worker;
    uint32_t most;
    bool answers;
    struct list tasks;
    struct list returned;
};

struct worker {
    struct list waiting;
    struct list finished;
    uint32_t running;
    uint32_t batches;
    double idle_since;
    double report_due;
};

struct world {
    const struct simulation *given;
    struct simulated result;
    struct scheduler *scheduler;
    struct task *tasks;
    struct worker *workers;
    struct event *heap;
    size_t events;
    uint64_t order;
    struct list returned;
    uint32_t issued;
    uint32_t started;
    double master_time;
    double master_work;
};

double simulated_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)((*seed ^ *seed >> 29) >> 11) / 9007199254740992.0;
}

static void push(struct world *world, struct list *list, uint32_t id)
{
    world->tasks[id].before = list->last;
    world->tasks[id].after = NONE;
    *(list->count++ ? &world->tasks[list->last].after : &list->first) = id;
    list->last = id;
}

static uint32_t take_first(struct world *world, struct list *list)
{
    const uint32_t id = list->first;
    list->first = world->tasks[id].after;
    list->count--;
    return id;
}

static uint32_t take_last(struct world *world, struct list *list)
{
    const uint32_t id = list->last;
    list->last = world->tasks[id].before;
    list->count--;
    return id;
}

static bool is_earlier(const struct event *a, const struct event *b)
{
    return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static void expect(struct world *world, struct event event)
{
    event.order = world->order++;
    size_t at = world->events++;
    if ((at & (at + 1)) == 0) {
        struct event *heap = realloc(world->heap, 2 * (at + 1) * sizeof event);
        if (!heap)
            abort();
        world->heap = heap;
    }
    for (; at > 0 && is_earlier(&event, &world->heap[(at - 1) / 2]); at = (at - 1) / 2)
        world->heap[at] = world->heap[(at - 1) / 2];
    world->heap[at] = event;
}

static struct event next_event(struct world *world)
{
    struct event *heap = world->heap;
    const struct event first = heap[0];
    const struct event last = heap[--world->events];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < world->events; at = child) {
        child += child + 1 < world->events && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void spend(struct world *world, uint32_t tasks)
{
    const double cost = world->given->message_cost + tasks * world->given->task_cost / 2;
    world->master_time += cost;
    world->master_work += cost;
    world->result.messages++;
}

static void dispatch(struct world *world)
{
    for (;;) {
        const struct action action = scheduler_next(world->scheduler);
        struct event event = {.kind = RECALL_ARRIVES, action.worker, action.count, .tasks = empty};
        world->result.finished = action.kind == ACTION_FINISH;
        if (action.kind == ACTION_WAIT || action.kind == ACTION_FINISH)
            return;
        if (action.kind != ACTION_RECALL) {
            struct list *batch = &event.tasks;
            event.kind = BATCH_ARRIVES;
            while (batch->count < action.count && action.kind == ACTION_SEND_RETURNED)
                push(world, batch, take_first(world, &world->returned));
            while (batch->count < action.count && world->issued < world->given->tasks)
                push(world, batch, world->issued++);
            if (batch->count < action.count)
                scheduler_supply(world->scheduler, SUPPLY_ENDED);
            scheduler_sent(world->scheduler, action, batch->count);
            if (batch->count == 0)
                continue;
        }
        spend(world, event.tasks.count);
        event.time = world->master_time + world->given->latency;
        expect(world, event);
    }
}

static void receive_report(struct world *world, struct event *event)
{
    const uint32_t finished = event->tasks.count;
    double seconds = 0;
    world->master_time = fmax(world->master_time, event->time);
    spend(world, finished);
    if (event->answers)
        scheduler_returned(world->scheduler, event->worker, event->returned.count);
    while (event->returned.count > 0)
        push(world, &world->returned, take_last(world, &event->returned));
    while (event->tasks.count > 0) {
        const uint32_t id = take_first(world, &event->tasks);
        world->tasks[id].records++;
        seconds += world->given->seconds[id];
    }
    if (finished > 0)
        scheduler_finished(world->scheduler, event->worker, finished, seconds, 40 * finished);
    dispatch(world);
}

static void report(struct world *world, const struct event *cause, struct list returned)
{
    struct worker *worker = &world->workers[cause->worker];
    expect(world,
           (struct event){cause->time + world->given->latency, 0, REPORT_ARRIVES, cause->worker, 0,
                          cause->kind == RECALL_ARRIVES, worker->finished, returned});
    worker->finished = empty;
}

static void note_idling(struct world *world, const struct worker *worker, double now)
{
    if (worker->running == NONE)
        world->result.longest_idle = fmax(world->result.longest_idle, now - worker->idle_since);
}

static void start_next(struct world *world, uint32_t index, double now)
{
    struct worker *worker = &world->workers[index];
    if (worker->running != NONE || worker->waiting.count == 0)
        return;
    note_idling(world, worker, now);
    worker->running = take_first(world, &worker->waiting);
    world->tasks[worker->running].runs++;
    expect(world, (struct event){now + world->given->seconds[worker->running], .kind = TASK_ENDS,
                                 .worker = index});
    if (++world->started == world->given->tasks)
        for (uint32_t i = 0; i < world->given->workers; i++)
            note_idling(world, &world->workers[i], now);
}

static void give_back(struct world *world, const struct event *event)
{
    struct worker *worker = &world->workers[event->worker];
    struct list returned = empty;
    const uint32_t half = (worker->waiting.count + 1) / 2;
    while (returned.count < half && returned.count < event->most) {
        const uint32_t id = take_last(world, &worker->waiting);
        const uint32_t before = worker->waiting.count ? worker->waiting.last : worker->running;
        worker->batches -= world->tasks[before].ends_batch;
        world->tasks[before].ends_batch = true;
        push(world, &returned, id);
    }
    report(world, event, returned);
}

static void act(struct world *world, struct event *event)
{
    struct worker *worker = &world->workers[event->worker];
    if (event->kind == BATCH_ARRIVES) {
        while (event->tasks.count > 0) {
            const uint32_t id = take_first(world, &event->tasks);
            world->tasks[id].ends_batch = event->tasks.count == 0;
            push(world, &worker->waiting, id);
        }
        if (++worker->batches > world->result.most_batches)
            world->result.most_batches = worker->batches;
    } else if (event->kind == RECALL_ARRIVES) {
        give_back(world, event);
    } else if (event->kind == TASK_ENDS) {
        const bool ends_batch = world->tasks[worker->running].ends_batch;
        push(world, &worker->finished, worker->running);
        worker->running = NONE;
        worker->idle_since = event->time;
        worker->batches -= ends_batch;
        if (ends_batch) {
            report(world, event, empty);
        } else if (worker->finished.count == 1) {
            worker->report_due = event->time + report_age;
            expect(world, (struct event){worker->report_due, .kind = REPORT_IS_DUE,
                                         .worker = event->worker});
        }
    } else if (worker->finished.count > 0 && event->time >= worker->report_due) {
        report(world, event, empty);
    }
    start_next(world, event->worker, event->time);
}

struct simulated simulate(const struct simulation *given)
{
    struct world world = {given, .scheduler = scheduler_new(given->workers),
                          .tasks = calloc(given->tasks + 1, sizeof *world.tasks),
                          .workers = calloc(given->workers, sizeof *world.workers),
                          .returned = empty};
    if (!world.scheduler || !world.tasks || !world.workers)
        abort();
    for (uint32_t i = 0; i < given->workers; i++)
        world.workers[i] = (struct worker){empty, empty, .running = NONE};

    for (dispatch(&world); !world.result.finished && world.events > 0;) {
        struct event event = next_event(&world);
        if (event.kind == REPORT_ARRIVES)
            receive_report(&world, &event);
        else
            act(&world, &event);
    }

    struct simulated result = world.result;
    result.elapsed = world.master_time;
    result.master_busy = world.master_work / result.elapsed;
    for (uint32_t i = 0; i < given->tasks; i++) {
        result.not_run_once += world.tasks[i].runs != 1;
        result.not_recorded_once += world.tasks[i].records != 1;
        result.busy += given->seconds[i] / (result.elapsed * given->workers);
    }
    scheduler_free(world.scheduler);
    free(world.tasks);
    free(world.workers);
    free(world.heap);
    return result;
}
