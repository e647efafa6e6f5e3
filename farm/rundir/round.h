#ifndef RUNDIR_ROUND_H
#define RUNDIR_ROUND_H

/* One run of the farm over a ledger: its pending tasks are the source, and its journal and
 * output.log the sink. */

#include "engine/run.h"
#include "rundir/claim.h"
#include "rundir/notice.h"
#include "rundir/outputs/outputs.h"

struct observer {
    /* Called many times a second, after all results so far have been written to the journal.
     * Returning false stops the round. */
    bool (*watch)(struct observer *observer, const struct ledger *ledger);
    void (*note)(const struct notice *notice);
    /* These two serve rundir_update: the words in which the manifest records kept results, and
     * the end of a round whose outputs were written, which may be NULL. */
    struct error (*word_changes)(const json_t *changes);
    bool (*summarise)(struct observer *observer, const struct rundir *run, double seconds,
                      const struct written *written, struct error *error);
};

struct round_plan {
    rankfarm_job job;
    bool retry_failed;
    uint64_t max_failures; /* 0 for no limit */
    struct observer *observer;
    struct handler *handlers;  /* the caller's own, or NULL */
    const struct pollfd *wake; /* as a task_sink has it, for the observer and those handlers */
};

/* RUN_FAILURES means too many of them. The error is set unless the round is done. For a scratch
 * folder, whose run cannot be resumed, the claim and the manifest may be NULL. */
enum run_status round_run(rankfarm_farm *farm, const struct rundir *run, struct claim *claim,
                          const struct round_plan *plan, struct error *error);

#endif
