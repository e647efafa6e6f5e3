#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

/* What a run leaves for people: results.csv, status.csv and a summary. */

#include "store/manifest.h"

/* Writes status.csv and results.csv, or results.partial.csv if tasks are pending, and removes the
 * other of those two; for a forecast run with a holdout, also scores.csv. Then appends a short
 * summary, in whole lines, to `summary`. The manifest's "exact_text" is --exact-text. `seconds` is
 * how long this round took. */
bool export_run(const struct rundir *run, double seconds, struct buffer *summary,
                struct error *error);

#endif
