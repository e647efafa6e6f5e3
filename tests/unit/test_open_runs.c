/* The scheduler in a run that stays open. Tasks arrive, are bound, finish, come back and are
 * cancelled in a seeded order, and after each event the scheduler must have done all it can. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "../sim/simulator.h"
#include "engine/scheduler.h"

enum { MOST_WORKERS = 6, TASKS = 300, ANYONE = MOST_WORKERS };

enum place { AT_SOURCE, WAITS_BOUND, RETURNED, HELD, SETTLED, PLACES };

struct model {
    struct scheduler *scheduler;
    uint64_t seed;
    uint32_t workers;
    uint32_t asked[MOST_WORKERS];
    uint32_t added;
    struct {
        enum place place;
        uint32_t worker; /* that holds it, or that it waits for */
        bool bound;
    } tasks[TASKS];
    bool finished;
    uint32_t cancelled[PLACES];
};

static uint32_t draw(struct model *model, uint32_t choices)
{
    return (uint32_t)(simulated_random(&model->seed) * choices);
}

static bool is_at(const struct model *model, uint32_t task, enum place place, uint32_t worker)
{
    return model->tasks[task].place == place && model->tasks[task].worker == worker;
}

static uint32_t count_at(const struct model *model, enum place place, uint32_t worker)
{
    uint32_t count = 0;
    for (uint32_t task = 0; task < model->added; task++)
        count += is_at(model, task, place, worker);
    return count;
}

static bool holds_bound(const struct model *model, uint32_t worker)
{
    for (uint32_t task = 0; task < model->added; task++)
        if (is_at(model, task, HELD, worker) && model->tasks[task].bound)
            return true;
    return false;
}

/* Moves up to `most` tasks, and returns how many. */
static uint32_t move(struct model *model, uint32_t most, enum place from, uint32_t from_worker,
                     enum place to, uint32_t to_worker)
{
    uint32_t count = 0;
    for (uint32_t task = 0; task < model->added && count < most; task++) {
        if (!is_at(model, task, from, from_worker))
            continue;
        model->tasks[task].place = to;
        model->tasks[task].worker = to_worker;
        count++;
    }
    return count;
}

static void send(struct model *model, struct action action)
{
    const bool bound = action.kind == ACTION_SEND_BOUND;
    const enum place from = bound                            ? WAITS_BOUND
                            : action.kind == ACTION_SEND_NEW ? AT_SOURCE
                                                             : RETURNED;
    assert_int_equal(model->asked[action.worker], 0);
    assert_false(holds_bound(model, action.worker));
    assert_int_equal(count_at(model, bound ? HELD : WAITS_BOUND, action.worker), 0);
    const uint32_t count =
        move(model, action.count, from, bound ? action.worker : ANYONE, HELD, action.worker);
    if (from != AT_SOURCE)
        assert_int_equal(count, action.count);
    else if (count < action.count)
        scheduler_supply(model->scheduler, model->added == TASKS ? SUPPLY_ENDED : SUPPLY_LATER);
    scheduler_sent(model->scheduler, action, count);
}

static void obey(struct model *model)
{
    scheduler_supply(model->scheduler, SUPPLY_MORE);
    struct action action;
    while ((action = scheduler_next(model->scheduler)).kind != ACTION_WAIT &&
           action.kind != ACTION_FINISH) {
        if (action.kind != ACTION_RECALL) {
            send(model, action);
            continue;
        }
        assert_false(holds_bound(model, action.worker));
        assert_in_range(action.count, 1, count_at(model, HELD, action.worker) - 1);
        model->asked[action.worker] = action.count;
    }
    model->finished = action.kind == ACTION_FINISH;
}

static void check_nobody_idles(const struct model *model)
{
    const uint32_t unplaced =
        count_at(model, AT_SOURCE, ANYONE) + count_at(model, RETURNED, ANYONE);
    uint32_t recalls = 0;
    for (uint32_t worker = 0; worker < model->workers; worker++) {
        recalls += model->asked[worker];
        if (count_at(model, HELD, worker) == 0 && model->asked[worker] == 0)
            assert_int_equal(unplaced + count_at(model, WAITS_BOUND, worker), 0);
    }
    assert_int_equal(model->finished, count_at(model, SETTLED, ANYONE) == TASKS && recalls == 0);
}

static void add_tasks(struct model *model, uint32_t worker)
{
    const bool bound = worker != ANYONE;
    for (uint32_t left = 1 + draw(model, bound ? 3 : 20); left > 0 && model->added < TASKS;
         left--) {
        model->tasks[model->added].place = bound ? WAITS_BOUND : AT_SOURCE;
        model->tasks[model->added].worker = worker;
        model->tasks[model->added++].bound = bound;
        if (bound)
            scheduler_bind(model->scheduler, worker);
    }
}

static void finish_tasks(struct model *model, uint32_t worker)
{
    const uint32_t count = move(model, 1 + draw(model, 4), HELD, worker, SETTLED, ANYONE);
    if (count > 0)
        scheduler_finished(model->scheduler, worker, count, draw(model, 2) ? 1e-6 : 1, 10);
}

static void answer_recall(struct model *model, uint32_t worker)
{
    if (model->asked[worker] == 0)
        return;
    const uint32_t most = draw(model, model->asked[worker] + 1);
    scheduler_returned(model->scheduler, worker, move(model, most, HELD, worker, RETURNED, ANYONE));
    model->asked[worker] = 0;
}

static void cancel(struct model *model, enum place place, uint32_t worker)
{
    if (move(model, 1, place, place == RETURNED ? ANYONE : worker, SETTLED, ANYONE) == 0)
        return;
    model->cancelled[place]++;
    if (place == HELD)
        scheduler_cancel_held(model->scheduler, worker);
    else if (place == WAITS_BOUND)
        scheduler_cancel_bound(model->scheduler, worker);
    else
        scheduler_cancel_returned(model->scheduler);
}

static void happen(struct model *model)
{
    const uint32_t worker = draw(model, model->workers);
    const uint32_t choice = draw(model, 20);
    if (choice < 2)
        add_tasks(model, choice == 0 ? ANYONE : worker);
    else if (choice < 5)
        cancel(model, (enum place)(WAITS_BOUND + choice - 2), worker);
    else if (choice < 9)
        answer_recall(model, worker);
    else
        finish_tasks(model, worker);
}

static void open_runs_place_every_task_and_end(void **state)
{
    (void)state;
    uint32_t cancelled[PLACES] = {0};
    for (uint32_t round = 1; round <= 120; round++) {
        struct model model = {.seed = round, .workers = 1 + round % MOST_WORKERS};
        model.scheduler = scheduler_new(model.workers);
        for (int events = 0; !model.finished; events++) {
            assert_in_range(events, 0, 100 * TASKS);
            happen(&model);
            obey(&model);
            check_nobody_idles(&model);
        }
        for (enum place place = WAITS_BOUND; place <= HELD; place++)
            cancelled[place] += model.cancelled[place];
        scheduler_free(model.scheduler);
    }
    for (enum place place = WAITS_BOUND; place <= HELD; place++)
        assert_true(cancelled[place] > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(open_runs_place_every_task_and_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
