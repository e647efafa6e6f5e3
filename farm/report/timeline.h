#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

/* What the workers did over time, at a size that does not depend on the run's. */

#include <jansson.h>

#include "rundir/ledger.h"

/* A new reference, or NULL on failure.
 *
 *   seconds  the length of the time axis, from which the times with no job on the run are cut
 *   pauses   each such cut's "at" and "seconds"
 *   starts   how often an interpreter started
 *   totals   the workers' seconds: "present", and of those "busy" in tasks and "starting"
 *   lanes    each for the workers from "first" to "last", counted from 1. It has the same three as
 *            lists: a percentage for each equal step of time. */
json_t *timeline_json(struct ledger *ledger, struct error *error);

#endif
