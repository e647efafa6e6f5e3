#ifndef EXPORT_STATUSES_H
#define EXPORT_STATUSES_H

/* Writes status.csv. */

#include "export/csv.h"
#include "store/manifest.h"

struct statuses {
    uint64_t warned; /* tasks that finished well, but with warnings */
    uint64_t first_warned;
    struct csv_guard guard;

    /* The rest is the module's own. */
    struct ledger *ledger;
    struct draft draft;
    struct buffer label;
    struct buffer place; /* the cells of `rank` and `host` */
    uint32_t rank;
    uint32_t host;
};

/* After success, statuses_publish or statuses_discard must follow. */
bool statuses_open(struct statuses *statuses, const struct rundir *run, struct error *error);

/* Add every task in order; `entry` is NULL for one that is pending. */
bool statuses_add(struct statuses *statuses, uint64_t task, const struct entry *entry,
                  struct error *error);

/* Both leave the counts. */
bool statuses_publish(struct statuses *statuses, struct error *error);
void statuses_discard(struct statuses *statuses);

#endif
