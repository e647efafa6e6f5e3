#ifndef EXPORT_STANDING_H
#define EXPORT_STANDING_H

/* Where a run stands, for `rankfarm status` and the head of the report. */

#include "store/manifest.h"

/* Appends whole lines. `live` is whether the run is going on. */
bool standing_put(struct buffer *into, const struct rundir *run, bool live, struct error *error);

/* A new reference, or NULL on failure; docs/results.md lists its members. */
json_t *standing_json(const struct rundir *run, bool live, struct error *error);

#endif
