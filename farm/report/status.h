#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

/* Where a run stands, for `rankfarm status` and the head of the report. */

#include "rundir/manifest.h"

/* Appends whole lines. `live` is whether the run is going on. */
bool status_put(struct buffer *into, const struct rundir *run, bool live, struct error *error);

/* A new reference, or NULL on failure; docs/results.md lists its members. */
json_t *status_json(const struct rundir *run, bool live, struct error *error);

#endif
