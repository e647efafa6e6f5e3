/* scale MESSAGE_MICROSECONDS TASK_MICROSECONDS: how busy the real scheduler keeps simulated ranks,
 * and the real lease protocol simulated jobs, given the master's cost for a message and for a task.
 * Prints CSV. */

#include <stdio.h>
#include <stdlib.h>

#include "../tests/sim/joined.h"
#include "../tests/sim/simulator.h"

/* One way: 50 us of network, and half of a waiting rank's longest sleep. */
static double latency(double task_seconds)
{
    return 50e-6 + (task_seconds > 0.05 ? 0.02 : 0.005) / 2;
}

enum { SECONDS = 60, MOST_TASKS = 30000000 };

static double *draw_tasks(uint32_t tasks, double mean)
{
    double *seconds = calloc(tasks, sizeof *seconds);
    uint64_t seed = 1;
    if (!seconds)
        abort();
    for (uint32_t i = 0; i < tasks; i++)
        seconds[i] = mean * (0.5 + simulated_random(&seed));
    return seconds;
}

static void print_row(uint32_t workers, double mean, double message_cost, double task_cost)
{
    const double wanted = workers * (SECONDS / mean);
    const uint32_t tasks = wanted < MOST_TASKS ? (uint32_t)wanted : MOST_TASKS;
    double *seconds = draw_tasks(tasks, mean);
    const struct simulated result = simulate(
        &(struct simulation){workers, tasks, seconds, latency(mean), message_cost, task_cost});
    if (!result.finished || result.not_recorded_once > 0)
        abort();
    printf("1,%u,%g,%u,%.4f,%.4f\n", workers, mean, tasks, result.busy, result.master_busy);
    fflush(stdout);
    free(seconds);
}

/* Each task of 1 s costs two messages. The file system's figures are assumed, not measured. */
static void print_joined_row(uint32_t jobs, uint32_t workers, double message_cost, double task_cost)
{
    const uint32_t tasks = workers * SECONDS;
    double *seconds = draw_tasks(tasks, 1);
    const struct joined_result result = simulate_joined(&(struct joined_simulation){
        1, jobs, workers / jobs, false, tasks, seconds, .lateness = 0.05, .drift = 0.01,
        .task_cost = 2 * message_cost + task_cost, .file_cost = 1e-3, .entry_cost = task_cost});
    if (result.unrecorded > 0)
        abort();
    printf("%u,%u,1,%u,%.4f,\n", jobs, workers, tasks, result.busy);
    free(seconds);
}

int main(int argc, char **argv)
{
    static const uint32_t workers[] = {100, 1000, 10000, 30000, 100000};
    static const double means[] = {1, 0.01, 0.001};
    if (argc != 3)
        return fputs("usage: scale MESSAGE_MICROSECONDS TASK_MICROSECONDS\n", stderr), 2;
    const double message_cost = strtod(argv[1], NULL) * 1e-6;
    const double task_cost = strtod(argv[2], NULL) * 1e-6;
    puts("jobs,workers,task_seconds,tasks,busy,master_busy");
    for (size_t i = 0; i < sizeof means / sizeof *means; i++)
        for (size_t j = 0; j < sizeof workers / sizeof *workers && workers[j] / means[i] <= 1e7;
             j++)
            print_row(workers[j], means[i], message_cost, task_cost);
    print_joined_row(100, 100000, message_cost, task_cost);
    return 0;
}
