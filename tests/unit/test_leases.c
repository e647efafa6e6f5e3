#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "../sim/joined.h"
#include "../sim/simulator.h"
#include "rundir/leases/share.h"

enum { MOST_TASKS = 30000 };

static double seconds[MOST_TASKS];

/* A few jobs, and between a moment and some minutes of work. */
static struct joined_simulation draw(uint64_t seed)
{
    struct joined_simulation given = {seed,          .uneven = true,    .seconds = seconds,
                                      .drift = 0.05, .task_cost = 4e-5, .file_cost = 1e-3};
    given.jobs = 1 + (uint32_t)pow(30, simulated_random(&seed));
    given.workers = (uint32_t)pow(16, simulated_random(&seed));
    given.tasks = (uint32_t)pow(3000, simulated_random(&seed));
    given.arrivals = 30 * pow(simulated_random(&seed), 2);
    given.lateness = 1.5 * simulated_random(&seed);
    const double work = 100 * simulated_random(&seed) * given.jobs;
    for (uint32_t i = 0; i < given.tasks; i++)
        seconds[i] = fmin(work / given.tasks * simulated_random(&seed) *
                              (simulated_random(&seed) < 0.02 ? 30 : 1),
                          100);
    return given;
}

static void without_faults_each_task_runs_once(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        const struct joined_simulation given = draw(seed);
        const struct joined_result result = simulate_joined(&given);
        if (!result.all_gone || result.unrecorded || result.repeated || result.evictions)
            fail_msg("seed %d: %u tasks unrecorded, %u repeated, %u jobs evicted", (int)seed,
                     result.unrecorded, result.repeated, result.evictions);
    }
}

/* Tasks may be left only if the jobs that went could not yet know of a fault. */
static void check_recovery(uint64_t seed, struct joined_result result)
{
    if (!result.all_gone || result.longest_takeover > 60 ||
        (result.unrecorded > 0 && result.last_departure > result.last_fault + 30))
        fail_msg("seed %d: %u tasks unrecorded; a takeover took %.0f s; the last fault was at "
                 "%.0f s, and the last job went at %.0f s",
                 (int)seed, result.unrecorded, result.longest_takeover, result.last_fault,
                 result.last_departure);
}

static void the_others_take_over_from_killed_and_suspended_jobs(void **state)
{
    (void)state;
    uint32_t recovered = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct joined_simulation given = draw(seed);
        given.killed = given.suspended = 0.3;
        given.faults_end = 30;
        const struct joined_result result = simulate_joined(&given);
        check_recovery(seed, result);
        recovered += result.evictions > 0 && result.unrecorded == 0;
    }
    assert_in_range(recovered, 100, 300);
}

static void writes_that_show_very_late_only_waste_work(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct joined_simulation given = draw(seed);
        given.lateness = 10;
        const struct joined_result result = simulate_joined(&given);
        if (!result.all_gone || result.unrecorded)
            fail_msg("seed %d: %u tasks unrecorded", (int)seed, result.unrecorded);
    }
}

static void a_thousand_jobs_finish_although_a_fifth_are_killed(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < MOST_TASKS; i++)
        seconds[i] = 1 + i % 3;
    const struct joined_result result = simulate_joined(&(struct joined_simulation){
        1, 1000, 2, false, MOST_TASKS, seconds, .arrivals = 10, .lateness = 1, .drift = 0.05,
        .killed = 0.2, .suspended = 0.1, .faults_end = 20, .file_cost = 1e-3});
    check_recovery(1, result);
    assert_in_range(result.kills, 150, 250);
    assert_int_equal(result.unrecorded, 0);
    assert_in_range(result.repeated, 1, MOST_TASKS / 20);
}

static void a_busy_job_touches_the_folder_a_few_times_a_second(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < MOST_TASKS; i++)
        seconds[i] = 1;
    const struct joined_result result = simulate_joined(
        &(struct joined_simulation){1, 20, 2, false, MOST_TASKS, seconds, .lateness = 0.1});
    assert_int_equal(result.unrecorded, 0);
    assert_true(result.touches < 5);
    assert_true(result.busy > 0.99);
}

static void a_job_stays_while_quick_tasks_may_turn_slow(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 200; i++)
        seconds[i] = i < 180 ? 0.005 : 10;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        const struct joined_result result = simulate_joined(
            &(struct joined_simulation){seed, 2, 1, false, 200, seconds, .arrivals = 1});
        assert_int_equal(result.unrecorded, 0);
        assert_true(result.elapsed < 125);
    }
}

static bool wants_all(const struct wanted *wanted, uint64_t task)
{
    (void)wanted, (void)task;
    return true;
}

/* An heir runs what the blocks hold, so they must hold no task that another job now has. */
static void the_blocks_hold_each_task_once_until_it_is_given_away(void **state)
{
    (void)state;
    enum { TASKS = 40 };
    for (unsigned round = 1; round <= 300; round++) {
        unsigned seed = round;
        enum { WAITING, TAKEN, GIVEN } places[TASKS] = {WAITING};
        struct share share = {.wanted = &(struct wanted){wants_all}};
        share_add(&share, (struct task_block){.end = TASKS});
        for (int step = 0; step < 100; step++) {
            uint64_t task = (uint64_t)rand_r(&seed) % TASKS;
            const int choice = rand_r(&seed) % 16;
            if (choice == 0) {
                const struct task_block gift = share_cut(&share, 1 + task % 3);
                for (task = gift.first; task < gift.end; places[task++] = GIVEN)
                    assert_int_equal(places[task], WAITING);
            } else if (choice < 10 && places[task] == TAKEN) {
                share_restore(&share, task);
                places[task] = WAITING;
            } else if (choice >= 10 && share_take(&share, &task)) {
                assert_int_equal(places[task], WAITING);
                places[task] = TAKEN;
            }
        }
        for (uint64_t task; share_take(&share, &task); places[task] = TAKEN)
            assert_int_equal(places[task], WAITING);
        for (uint64_t task = 0; task < TASKS; task++) {
            int times = 0;
            for (size_t i = 0; i < share_block_count(&share); i++)
                times +=
                    share_blocks(&share)[i].first <= task && task < share_blocks(&share)[i].end;
            assert_int_not_equal(places[task], WAITING);
            assert_int_equal(times, places[task] == TAKEN);
        }
        share_clear(&share);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_faults_each_task_runs_once),
        cmocka_unit_test(the_others_take_over_from_killed_and_suspended_jobs),
        cmocka_unit_test(writes_that_show_very_late_only_waste_work),
        cmocka_unit_test(a_thousand_jobs_finish_although_a_fifth_are_killed),
        cmocka_unit_test(a_busy_job_touches_the_folder_a_few_times_a_second),
        cmocka_unit_test(a_job_stays_while_quick_tasks_may_turn_slow),
        cmocka_unit_test(the_blocks_hold_each_task_once_until_it_is_given_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
