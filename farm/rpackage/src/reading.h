#ifndef READING_H
#define READING_H

/* A run directory or a pool's scratch folder, open for reading. */

#include "export/columns.h"
#include "package.h"
#include "store/manifest.h"

struct reading {
    struct path folder;
    struct rundir run; /* a scratch folder has no manifest */
    struct grid grid;
    struct columns columns;
    struct buffer bytes;
    struct buffer kinds;
};

struct reading *reading_of(SEXP handle);

/* These raise an error on failure, and check for interrupts. The first is false for a pending
 * task. */
bool reading_entry(struct reading *reading, uint64_t task, struct entry *entry);
struct row reading_row(struct reading *reading, uint64_t index);

#endif
