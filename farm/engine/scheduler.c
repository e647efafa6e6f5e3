#include "engine/scheduler.h"

#include <math.h>
#include <stdlib.h>

/* A batch should last long enough to hide a sleeping master's delay, and, with many workers, to
 * keep the master's share of each message small. */
static const double shortest_batch = 0.02;
static const double batch_per_worker = 100e-6;
static const double most_result_bytes = 2 << 20;
enum { MOST_TASKS = 1 << 16, GROWTH = 8 };

enum line_name { IDLE, HUNGRY, CREDITORS, OWED, LINES };

struct worker {
    uint32_t held;
    uint32_t last;   /* the size of its latest batch */
    uint32_t wanted; /* and of its next */
    uint32_t asked;  /* by a recall that it has not answered */
    uint64_t bound;  /* tasks that wait for it at the master */
    bool holds_bound;
    bool idle;
    bool barren; /* it has said that it has nothing to give back */
    bool in_line[LINES];
};

/* First in, first out. A worker's state is checked when it leaves, so none is taken out early. */
struct line {
    uint32_t *workers;
    uint32_t first;
    uint32_t length;
};

struct scheduler {
    uint32_t count;
    struct worker *workers;
    struct line lines[LINES];
    uint32_t idle;
    uint32_t recalls;
    uint64_t returned; /* tasks that wait at the master */
    enum supply supply;
    bool recalling_all;
};

static bool belongs(const struct worker *worker, enum line_name name)
{
    if (worker->asked > 0)
        return false;
    switch (name) {
    case IDLE:
        return worker->held == 0 && worker->bound == 0;
    case OWED:
        return worker->held == 0 && worker->bound > 0;
    case HUNGRY:
        return worker->held > 0 && worker->held <= worker->last && worker->bound == 0 &&
               !worker->holds_bound;
    default:
        return worker->held > 1 && !worker->barren && !worker->holds_bound;
    }
}

static void line_up(struct scheduler *scheduler, uint32_t index)
{
    struct worker *worker = &scheduler->workers[index];
    scheduler->idle -= worker->idle;
    worker->idle = belongs(worker, IDLE);
    scheduler->idle += worker->idle;
    for (enum line_name name = IDLE; name < LINES; name++) {
        struct line *line = &scheduler->lines[name];
        if (worker->in_line[name] || !belongs(worker, name))
            continue;
        worker->in_line[name] = true;
        line->workers[(line->first + line->length++) % scheduler->count] = index;
    }
}

static bool call_up(struct scheduler *scheduler, enum line_name name, uint32_t *index)
{
    for (struct line *line = &scheduler->lines[name]; line->length > 0;) {
        *index = line->workers[line->first];
        line->first = (line->first + 1) % scheduler->count;
        line->length--;
        scheduler->workers[*index].in_line[name] = false;
        if (belongs(&scheduler->workers[*index], name))
            return true;
    }
    return false;
}

struct scheduler *scheduler_new(uint32_t workers)
{
    struct scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (!scheduler)
        return NULL;
    scheduler->count = workers;
    bool ok = (scheduler->workers = calloc(workers, sizeof *scheduler->workers)) != NULL;
    for (enum line_name name = IDLE; name < LINES; name++)
        ok = ok && (scheduler->lines[name].workers = calloc(workers, sizeof(uint32_t)));
    if (!ok) {
        scheduler_free(scheduler);
        return NULL;
    }
    for (uint32_t i = 0; i < workers; i++) {
        scheduler->workers[i].wanted = 1;
        line_up(scheduler, i);
    }
    return scheduler;
}

void scheduler_free(struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    for (enum line_name name = IDLE; name < LINES; name++)
        free(scheduler->lines[name].workers);
    free(scheduler->workers);
    free(scheduler);
}

static uint32_t batch_of(uint64_t tasks)
{
    return tasks < MOST_TASKS ? (uint32_t)tasks : MOST_TASKS;
}

static struct action recall_from(struct scheduler *scheduler, uint32_t index)
{
    struct worker *worker = &scheduler->workers[index];
    worker->asked = worker->held / 2;
    scheduler->recalls++;
    return (struct action){ACTION_RECALL, index, worker->asked};
}

struct action scheduler_next(struct scheduler *scheduler)
{
    const struct action wait = {ACTION_WAIT, 0, 0};
    uint32_t index;
    if (call_up(scheduler, OWED, &index))
        return (struct action){ACTION_SEND_BOUND, index, batch_of(scheduler->workers[index].bound)};
    if (scheduler->recalling_all && call_up(scheduler, CREDITORS, &index))
        return recall_from(scheduler, index);
    scheduler->recalling_all = false;
    if (scheduler->returned > 0) {
        if (!call_up(scheduler, IDLE, &index))
            return wait;
        const uint64_t share = (scheduler->returned + scheduler->idle - 1) / scheduler->idle;
        return (struct action){ACTION_SEND_RETURNED, index, batch_of(share)};
    }
    if (scheduler->supply == SUPPLY_MORE) {
        if (!call_up(scheduler, IDLE, &index) && !call_up(scheduler, HUNGRY, &index))
            return wait;
        return (struct action){ACTION_SEND_NEW, index, scheduler->workers[index].wanted};
    }
    if (scheduler->recalls < scheduler->idle && call_up(scheduler, CREDITORS, &index))
        return recall_from(scheduler, index);
    const bool finished = scheduler->supply == SUPPLY_ENDED && scheduler->idle == scheduler->count;
    return finished ? (struct action){ACTION_FINISH, 0, 0} : wait;
}

void scheduler_sent(struct scheduler *scheduler, struct action action, uint32_t count)
{
    struct worker *worker = &scheduler->workers[action.worker];
    if (action.kind == ACTION_SEND_RETURNED)
        scheduler->returned -= count;
    if (action.kind == ACTION_SEND_BOUND)
        worker->bound -= count;
    if (count > 0) {
        worker->held += count;
        worker->last = count;
        worker->barren = false;
        worker->holds_bound = action.kind == ACTION_SEND_BOUND;
    }
    line_up(scheduler, action.worker);
}

void scheduler_supply(struct scheduler *scheduler, enum supply supply)
{
    if (scheduler->supply != SUPPLY_ENDED)
        scheduler->supply = supply;
}

void scheduler_finished(struct scheduler *scheduler, uint32_t index, uint32_t count, double seconds,
                        uint64_t bytes)
{
    struct worker *worker = &scheduler->workers[index];
    const double target = fmax(shortest_batch, scheduler->count * batch_per_worker);
    const double fitting =
        count * fmin(target / fmax(seconds, 1e-9), most_result_bytes / fmax((double)bytes, 1));
    worker->wanted =
        (uint32_t)fmax(1, fmin(fitting, fmin(MOST_TASKS, GROWTH * (double)worker->last)));
    worker->held -= count;
    line_up(scheduler, index);
}

void scheduler_returned(struct scheduler *scheduler, uint32_t index, uint32_t count)
{
    struct worker *worker = &scheduler->workers[index];
    worker->held -= count;
    worker->barren = count == 0;
    worker->asked = 0;
    scheduler->recalls--;
    scheduler->returned += count;
    line_up(scheduler, index);
}

void scheduler_recall_all(struct scheduler *scheduler)
{
    scheduler->recalling_all = true;
}

void scheduler_bind(struct scheduler *scheduler, uint32_t index)
{
    scheduler->workers[index].bound++;
    line_up(scheduler, index);
}

void scheduler_cancel_held(struct scheduler *scheduler, uint32_t index)
{
    scheduler->workers[index].held--;
    line_up(scheduler, index);
}

void scheduler_cancel_bound(struct scheduler *scheduler, uint32_t index)
{
    scheduler->workers[index].bound--;
    line_up(scheduler, index);
}

void scheduler_cancel_returned(struct scheduler *scheduler)
{
    scheduler->returned--;
}
