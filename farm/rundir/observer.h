#ifndef RUNDIR_OBSERVER_H
#define RUNDIR_OBSERVER_H

/* Whoever started a run, as the run directory sees them. */

#include "rundir/notice.h"
#include "rundir/outputs/outputs.h"

struct observer {
    /* Called many times a second, after all results so far have been written to the journal.
     * Returning false stops the round. */
    bool (*watch)(struct observer *observer, const struct ledger *ledger);

    /* The same, while the job waits to be let into the folder. */
    bool (*may_wait)(struct observer *observer);

    void (*note)(const struct notice *notice);

    /* The words in which the manifest records kept results. */
    struct error (*word_changes)(const json_t *changes);

    /* Called once the outputs are written. It may be NULL. */
    bool (*summarise)(struct observer *observer, const struct rundir *run, double seconds,
                      const struct written *written, struct error *error);
};

#endif
