#ifndef RUN_READER_H
#define RUN_READER_H

/* A run directory that is open for reading, or the results of a call that has none. */

#include "package.h"
#include "rundir/manifest.h"
#include "table/columns.h"

struct run_reader {
    struct path folder;
    struct rundir run; /* {0} without a run directory */
    uint64_t tasks;
    struct buffer outcomes; /* without one: each counted, in the order of their coming */
    uint64_t *places;       /* and for each task its outcome's offset + 1, or 0 */
    struct grid grid;
    struct columns columns;
    struct buffer bytes;
    struct buffer kinds;
};

struct run_reader *run_reader_of(SEXP handle);

/* Adds a task's outcome, as it travels, to a run that run_new made. */
void run_reader_keep(struct run_reader *reader, uint64_t task, struct bytes outcome);

/* These raise an error on failure, and check for interrupts. The first is false for a pending
 * task. */
bool run_reader_entry(struct run_reader *reader, uint64_t task, struct entry *entry);
struct row run_reader_row(struct run_reader *reader, uint64_t index);

#endif
