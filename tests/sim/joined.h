#ifndef SIM_JOINED_H
#define SIM_JOINED_H

/* The real lease protocol among modelled jobs, in simulated time. Each job has a clock of its own,
 * and sees the folder as it was some time ago. Its workers take tasks from one queue, and its
 * master does one thing at a time. All times are in seconds. */

#include <stdbool.h>
#include <stdint.h>

struct joined_simulation {
    uint64_t seed;
    uint32_t jobs;
    uint32_t workers; /* of each job; with `uneven`, the most */
    bool uneven;
    uint32_t tasks;
    const double *seconds; /* of each task */

    double arrivals; /* the jobs start within this time of the first */
    double lateness; /* the most by which a job's view of the folder lags */
    double drift;    /* the most by which a clock runs fast or slow, as a share */

    /* These shares of the jobs are killed, or suspended for up to a minute, before `faults_end`. */
    double killed;
    double suspended;
    double faults_end;

    double task_cost;  /* the master's time to send a task and to record its result */
    double file_cost;  /* to list the folder, or to use one file */
    double entry_cost; /* to read one result from a journal */
};

struct joined_result {
    bool all_gone; /* no job is left waiting */
    uint32_t unrecorded;
    uint32_t repeated; /* starts of a task after its first */
    uint32_t kills;
    uint32_t suspensions;
    uint32_t evictions;
    double elapsed;          /* until the last task was recorded */
    double busy;             /* the share of all workers' time that was spent in tasks */
    double longest_takeover; /* for which a killed job's lease stood while another job was awake */
    double last_fault;
    double touches;        /* of the folder, for each job and second */
    double last_departure; /* of a job that went of its own accord */
};

struct joined_result simulate_joined(const struct joined_simulation *simulation);

#endif
