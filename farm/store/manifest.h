#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

/* run.json; docs/format.md lists its members. */

#include <jansson.h>

#include "base/error.h"
#include "store/ledger.h"

enum { FORMAT_VERSION = 1 };

/* A new reference, or NULL if the folder is no run directory or has a newer format. */
json_t *manifest_read(const char *folder, struct error *error);
bool manifest_write(const char *folder, const json_t *manifest, struct error *error);

/* `text` as a JSON string. A path need not be UTF-8: then its other bytes are shown as \xNN. */
json_t *manifest_string(const char *text);

/* The value of --reps, or 0 if tasks are not repeated. */
uint64_t manifest_reps(const json_t *manifest);

/* A text member, or "". */
const char *manifest_text(const json_t *object, const char *name);

/* A run directory, open for reading. */
struct rundir {
    const char *folder;
    json_t *manifest;
    struct ledger *ledger;
};

bool rundir_open(struct rundir *run, const char *folder, struct error *error);
void rundir_close(struct rundir *run);

/* Words the damage that the ledger found in the journal; false if there was none. */
bool rundir_damage(const struct rundir *run, struct error *words);

#endif
