#ifndef OUTPUTS_STATUS_CSV_H
#define OUTPUTS_STATUS_CSV_H

/* Writes status.csv. */

#include "rundir/manifest.h"
#include "table/csv.h"

struct status_csv {
    uint64_t warned; /* tasks that finished well, but with warnings */
    uint64_t first_warned;
    struct csv_guard guard;

    /* The rest is the module's own. */
    const struct ledger *ledger;
    struct ledger_reader reader;
    struct tasklist *list;
    struct draft draft;
    struct buffer label;
    struct buffer place; /* the cells of `rank` and `host` */
    uint32_t rank;
    uint32_t host;
};

/* After success, status_csv_write or status_csv_discard must follow. */
bool status_csv_open(struct status_csv *statuses, const struct rundir *run, struct error *error);

/* It may run on another thread while the run is being read. Both leave the counts. */
bool status_csv_write(struct status_csv *statuses, struct error *error);
void status_csv_discard(struct status_csv *statuses);

#endif
