#ifndef SIM_SIMULATOR_H
#define SIM_SIMULATOR_H

/* The real scheduler among modelled ranks, in simulated time. The master is dedicated, and handles
 * one message at a time. Ranks report and give tasks back by the rules of engine/supervisor. */

#include <stdbool.h>
#include <stdint.h>

struct simulation {
    uint32_t workers;
    uint32_t tasks;
    const double *seconds; /* of each task */
    double latency;        /* of a message, one way, with the receiver's sleep */
    double message_cost;   /* the master's time to send or to receive one */
    double task_cost;      /* and for each task in it, both ways together */
};

struct simulated {
    bool finished;
    uint32_t not_run_once; /* tasks */
    uint32_t not_recorded_once;
    double elapsed;
    double busy;         /* the share of all workers' time that was spent in tasks */
    double master_busy;  /* the share of the master's */
    double longest_idle; /* of any worker, while some task had not started */
    uint64_t messages;
    uint32_t most_batches; /* held by one worker at a time */
};

struct simulated simulate(const struct simulation *simulation);

/* Uniform in [0, 1), from a seed that it advances. */
double simulated_random(uint64_t *seed);

#endif
