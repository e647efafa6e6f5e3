#ifndef RUNDIR_SOURCED_H
#define RUNDIR_SOURCED_H

/* The files that a script sourced. The manifest lists each with the hash of its content, and the
 * folder keeps a copy under that hash. */

#include "rundir/manifest.h"

/* `name` is what the script called the file; `path` is absolute. A known file is passed over. */
bool sourced_add(const struct rundir *run, struct bytes name, struct bytes path,
                 struct bytes content, struct error *error);

/* Whether the file that an item of the manifest's list names is still as it was. */
bool sourced_is_intact(const json_t *item);

struct path sourced_copy(const char *folder, const json_t *item);

#endif
