#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

/* How busy the ranks were, at a size that does not depend on the run's. */

#include <jansson.h>

#include "rundir/ledger.h"

/* A new reference, or NULL on failure. "seconds" is the length of the time axis, from which long
 * pauses, such as the wait for a resume, are cut; "pauses" has each one's "at" and "seconds". Each
 * of the "lanes" stands for "ranks" ranks from "first" to "last", and its "busy" has the percentage
 * of each equal step of time that they spent in tasks. */
json_t *timeline_json(struct ledger *ledger, struct error *error);

#endif
