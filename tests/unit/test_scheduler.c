#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "../sim/simulator.h"
#include "engine/scheduler.h"

static const double latency = 0.001;

static struct simulated run(uint32_t workers, uint32_t tasks, const double *seconds)
{
    const struct simulated result =
        simulate(&(struct simulation){workers, tasks, seconds, latency, 2e-6, 1e-7});
    assert_true(result.finished);
    assert_int_equal(result.not_run_once, 0);
    assert_int_equal(result.not_recorded_once, 0);
    assert_in_range(result.most_batches, 0, 2);
    return result;
}

static void random_farms_record_each_task_once_and_idle_little(void **state)
{
    (void)state;
    static double seconds[5000];
    for (uint64_t round = 1; round <= 400; round++) {
        uint64_t seed = round;
        const uint32_t workers = 1 + (uint32_t)pow(200, simulated_random(&seed)) - round % 2;
        const uint32_t tasks = (uint32_t)pow(5000, simulated_random(&seed)) - 1;
        const double typical = 1e-6 * pow(1e8, simulated_random(&seed));
        const double slow_share = simulated_random(&seed) * 0.1;
        for (uint32_t i = 0; i < tasks; i++)
            seconds[i] = typical * simulated_random(&seed) *
                         (simulated_random(&seed) < slow_share ? 1e4 : 1);
        const struct simulated result = run(workers, tasks, seconds);
        /* A round trip for each halving of a creditor's tasks. */
        if (result.longest_idle > 2 * latency * 16)
            fail_msg("round %d: a worker idled for %g s", (int)round, result.longest_idle);
    }
}

/* One slow task may have to run alone at the end, which costs half its time; nothing else may. */
static void slow_tasks_cost_little_wherever_they_stand(void **state)
{
    (void)state;
    static double seconds[2000];
    for (uint32_t first = 0; first <= 1980; first += 33) {
        for (uint32_t step = 1; first + 19 * step < 2000; step += 7) {
            for (uint32_t i = 0; i < 2000; i++)
                seconds[i] =
                    i >= first && (i - first) % step == 0 && (i - first) / step < 20 ? 0.2 : 0.002;
            const double ideal = (1980 * 0.002 + 20 * 0.2) / 2;
            assert_true(run(2, 2000, seconds).elapsed < ideal + 0.1 + 10 * latency);
        }
    }
}

static void tiny_tasks_travel_in_large_batches(void **state)
{
    (void)state;
    enum { TASKS = 500000 };
    static double seconds[TASKS];
    for (size_t i = 0; i < TASKS; i++)
        seconds[i] = 1e-6;
    assert_in_range(run(2, TASKS, seconds).messages, 1, 200);
}

static void ten_thousand_workers_stay_busy(void **state)
{
    (void)state;
    enum { TASKS = 300000 };
    static double seconds[TASKS];
    uint64_t seed = 1;
    for (size_t i = 0; i < TASKS; i++)
        seconds[i] = 0.5 + simulated_random(&seed);
    assert_true(run(10000, TASKS, seconds).busy > 0.95);
}

static void every_worker_gets_one_task_before_any_gets_two(void **state)
{
    (void)state;
    struct scheduler *scheduler = scheduler_new(3);
    for (uint32_t turn = 0; turn < 6; turn++) {
        const struct action action = scheduler_next(scheduler);
        assert_int_equal(action.kind, ACTION_SEND_NEW);
        assert_int_equal(action.worker, turn % 3);
        assert_int_equal(action.count, 1);
        scheduler_sent(scheduler, action, 1);
    }
    assert_int_equal(scheduler_next(scheduler).kind, ACTION_WAIT);
    scheduler_free(scheduler);
}

static void large_results_keep_batches_small(void **state)
{
    (void)state;
    struct scheduler *scheduler = scheduler_new(1);
    for (int turn = 0; turn < 5; turn++) {
        const struct action action = scheduler_next(scheduler);
        assert_int_equal(action.count, 1);
        scheduler_sent(scheduler, action, 1);
        scheduler_finished(scheduler, 0, 1, 1e-6, 64 << 20);
    }
    scheduler_free(scheduler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_farms_record_each_task_once_and_idle_little),
        cmocka_unit_test(slow_tasks_cost_little_wherever_they_stand),
        cmocka_unit_test(tiny_tasks_travel_in_large_batches),
        cmocka_unit_test(ten_thousand_workers_stay_busy),
        cmocka_unit_test(every_worker_gets_one_task_before_any_gets_two),
        cmocka_unit_test(large_results_keep_batches_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
