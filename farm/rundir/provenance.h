#ifndef RUNDIR_PROVENANCE_H
#define RUNDIR_PROVENANCE_H

/* Spares the same command, on the same input, the making of its task list a second time. The
 * manifest has one hash of the release, the command, the input's bytes and the list's bytes, so a
 * change to any of them, or damage, makes the list anew. */

#include "rundir/job.h"

/* Adds the hash for the list at the path `tasks`, if the job has an `input` and the list exists. */
void provenance_record(json_t *manifest, const struct job *job, const char *tasks);

/* Whether both manifests have the hash, and agree in it. `before` may be NULL. */
bool provenance_is_same(const json_t *before, const json_t *manifest);

#endif
