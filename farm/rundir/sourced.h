#ifndef RUNDIR_SOURCED_H
#define RUNDIR_SOURCED_H

/* The files that a script sourced. The manifest lists each with the hash of its content, and the
 * folder keeps a copy under that hash. */

#include "rundir/manifest.h"

/* `name` is what the script called the file; `path` is absolute. A known file is passed over. */
bool sourced_add(const struct rundir *run, struct bytes name, struct bytes path,
                 struct bytes content, struct error *error);

/* The path under which the manifest lists a file: relative where the script found it from the
 * working folder, so that a project can be moved. It points into `path`. */
const char *sourced_path(const char *name, const char *path);

/* The item of the manifest's list for such a path, or NULL. */
const json_t *sourced_find(const json_t *manifest, const char *path);

/* Whether the file that an item of the manifest's list names is still as it was. */
bool sourced_is_intact(const json_t *item);

struct path sourced_copy(const char *folder, const json_t *item);

#endif
