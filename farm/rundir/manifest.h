#ifndef RUNDIR_MANIFEST_H
#define RUNDIR_MANIFEST_H

/* run.json; docs/format.md lists its members. */

#include "base/error.h"
#include "base/json.h"
#include "rundir/ledger.h"

enum { FORMAT_VERSION = 2 };

/* A new reference, or NULL if the folder is no run directory or has a newer format. */
json_t *manifest_read(const char *folder, struct error *error);
bool manifest_write(const char *folder, const json_t *manifest, struct error *error);

/* The value of --reps, or 0 if tasks are not repeated. */
uint64_t manifest_reps(const json_t *manifest);

/* What tells a run from those that its folder held before, and the number of its latest round. Both
 * are 0 in format 1. */
uint64_t manifest_id(const json_t *manifest);
uint64_t manifest_round(const json_t *manifest);

/* The job that opened that round. */
uint64_t manifest_opener(const json_t *manifest);

/* False if a later round than that of `ours` has begun, or the manifest cannot be read. */
bool manifest_is_current(const char *folder, const json_t *ours, struct error *error);

/* A run directory, open for reading. */
struct rundir {
    const char *folder;
    json_t *manifest;
    struct ledger *ledger;
};

bool rundir_open(struct rundir *run, const char *folder, struct error *error);
void rundir_close(struct rundir *run);

/* Saves the members and the items of lists that were added during the round, beside those of other
 * jobs. If two jobs do so in one instant, what is lost comes back with its job's next call. */
bool manifest_amend(const struct rundir *run, struct error *error);

/* Words the damage that the ledger found in the journal; false if there was none. */
bool rundir_damage(const struct rundir *run, struct error *words);

#endif
