#ifndef RUNDIR_ROUND_H
#define RUNDIR_ROUND_H

/* One job's part in a round: its share of the ledger's pending tasks is the farm's source, and its
 * journal and log are the sink. */

#include "engine/run.h"
#include "rundir/leases/team.h"
#include "rundir/observer.h"

struct round_plan {
    rankfarm_job job;
    bool retry_failed;
    uint64_t max_failures; /* 0 for no limit */
    struct observer *observer;
    struct handler *handlers;  /* the caller's own, or NULL */
    const struct pollfd *wake; /* as a task_sink has it, for the observer and those handlers */
};

/* RUN_DONE means that nothing is left for this job to take, and RUN_FAILURES that too many tasks
 * failed. The error is set unless the round is done. */
enum run_status round_run(rankfarm_farm *farm, const struct rundir *run, struct team *team,
                          const struct round_plan *plan, struct error *error);

#endif
