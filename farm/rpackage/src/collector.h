#ifndef COLLECTOR_H
#define COLLECTOR_H

/* What has come of a call's tasks: an R list that C fills in place.
 *   values    a list with an element for each task, or NULL if they are not wanted
 *   failures  a pairlist of lists: task (from 1), status, message, attempts and details
 *   warned    how many tasks gave a warning, and the first of them
 *   warning   that task's first warning
 *   large     collector.c's own account of large values */

#include "package.h"
#include "wire/records.h"

void collector_add(SEXP collector, uint64_t task, const struct outcome *outcome);

#endif
