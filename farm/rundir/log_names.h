#ifndef RUNDIR_LOG_NAMES_H
#define RUNDIR_LOG_NAMES_H

/* A row without a key is named by its number, which changes when rows are added above it. */

#include "base/error.h"

/* Rewrites the tags in a log of the task list `before` to the names that its tasks have in the list
 * `after`. A task that has left the list becomes "[was 3]". All three are paths. */
bool log_names_update(const char *log, const char *before, const char *after, struct error *error);

#endif
