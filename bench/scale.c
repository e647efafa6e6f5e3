/* scale MESSAGE_MICROSECONDS TASK_MICROSECONDS: how busy the real scheduler keeps simulated ranks,
 * given the master's cost for a message and for a task. Prints CSV. */

#include <stdio.h>
#include <stdlib.h>

#include "../tests/sim/simulator.h"

/* One way: 50 us of network, and half of a waiting rank's longest sleep. */
static double latency(double task_seconds)
{
    return 50e-6 + (task_seconds > 0.05 ? 0.02 : 0.005) / 2;
}

enum { SECONDS = 60, MOST_TASKS = 30000000 };

static void print_row(uint32_t workers, double mean, double message_cost, double task_cost)
{
    const double wanted = workers * (SECONDS / mean);
    const uint32_t tasks = wanted < MOST_TASKS ? (uint32_t)wanted : MOST_TASKS;
    double *seconds = calloc(tasks, sizeof *seconds);
    uint64_t seed = 1;
    if (!seconds)
        abort();
    for (uint32_t i = 0; i < tasks; i++)
        seconds[i] = mean * (0.5 + simulated_random(&seed));
    const struct simulated result = simulate(
        &(struct simulation){workers, tasks, seconds, latency(mean), message_cost, task_cost});
    if (!result.finished || result.not_recorded_once > 0)
        abort();
    printf("%u,%g,%u,%.4f,%.4f\n", workers, mean, tasks, result.busy, result.master_busy);
    fflush(stdout);
    free(seconds);
}

int main(int argc, char **argv)
{
    static const uint32_t workers[] = {100, 1000, 10000, 30000, 100000};
    static const double means[] = {1, 0.01, 0.001};
    if (argc != 3)
        return fputs("usage: scale MESSAGE_MICROSECONDS TASK_MICROSECONDS\n", stderr), 2;
    puts("workers,task_seconds,tasks,busy,master_busy");
    for (size_t i = 0; i < sizeof means / sizeof *means; i++)
        for (size_t j = 0; j < sizeof workers / sizeof *workers && workers[j] / means[i] <= 1e7;
             j++)
            print_row(workers[j], means[i], strtod(argv[1], NULL) * 1e-6,
                      strtod(argv[2], NULL) * 1e-6);
    return 0;
}
