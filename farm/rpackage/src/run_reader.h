#ifndef RUN_READER_H
#define RUN_READER_H

/* A run directory or a pool's scratch folder, open for reading. */

#include "package.h"
#include "rundir/manifest.h"
#include "table/columns.h"

struct run_reader {
    struct path folder;
    struct rundir run; /* a scratch folder has no manifest */
    struct grid grid;
    struct columns columns;
    struct buffer bytes;
    struct buffer kinds;
};

struct run_reader *run_reader_of(SEXP handle);

/* These raise an error on failure, and check for interrupts. The first is false for a pending
 * task. */
bool run_reader_entry(struct run_reader *reader, uint64_t task, struct entry *entry);
struct row run_reader_row(struct run_reader *reader, uint64_t index);

#endif
