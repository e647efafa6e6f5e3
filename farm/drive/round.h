#ifndef DRIVE_ROUND_H
#define DRIVE_ROUND_H

/* One run of the farm over a ledger: its pending tasks are the source, and its journal and
 * output.log the sink. */

#include "rankfarm.h"
#include "store/claim.h"
#include "store/manifest.h"

struct observer {
    /* Called many times a second, after all results so far have been written to the journal.
     * Returning false stops the round. */
    bool (*watch)(struct observer *observer, const struct ledger *ledger);
    void (*note)(const char *text);
};

struct round_plan {
    rankfarm_job job;
    bool retry_failed;
    uint64_t max_failures; /* 0 for no limit */
    struct observer *observer;
};

enum round_end {
    ROUND_DONE,
    ROUND_STOPPED,  /* by the observer or a signal */
    ROUND_TOO_MANY, /* failures */
    ROUND_REFUSED,  /* the job cannot run */
    ROUND_BROKEN,   /* a file cannot be written, or a rank was lost */
};

/* The error is set unless the round is done. For a scratch folder, whose run cannot be resumed, the
 * claim and the manifest may be NULL. */
enum round_end round_run(rankfarm_farm *farm, const struct rundir *run, struct claim *claim,
                         const struct round_plan *plan, struct error *error);

#endif
