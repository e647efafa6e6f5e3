#ifndef REPORT_TIMES_H
#define REPORT_TIMES_H

/* The spread of task times and the slowest tasks. */

#include "rundir/manifest.h"

/* A new reference, or NULL on failure. "bins" counts the tasks on a logarithmic scale that starts
 * at 1 ns and has "bins_per_decade"; "total" is in seconds; "slowest" lists tasks with "seconds";
 * "warned" counts the tasks that had warnings. */
json_t *times_json(const struct rundir *run, struct error *error);

#endif
