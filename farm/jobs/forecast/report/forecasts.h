#ifndef REPORT_FORECASTS_H
#define REPORT_FORECASTS_H

/* The part of the report on a forecast run. */

#include "rundir/manifest.h"

/* A new reference, or NULL on failure. "settings" are the manifest's; "scores" are the means over
 * the whole run, and "scored" their numbers of series. Of the "compared" series, some are
 * "losing" to the naive forecast. Of the "matching" series, "series" holds as many as fit the page:
 * the "worst" by their error, some with each of the "doubts", and then the first ones. "backtest"
 * is as in backtests.h, or null. `match` may be NULL. */
json_t *forecasts_json(const struct rundir *run, const char *match, struct error *error);

struct bytes forecasts_script(void);

#endif
