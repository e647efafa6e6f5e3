#ifndef REPORT_BACKTESTS_H
#define REPORT_BACKTESTS_H

/* A backtest's scores over all series, as the page draws them. */

#include "jobs/forecast/backtest.h"

/* A new reference. "measures" are names, the leading one first; "series" is how many have that one.
 * Each of the "methods", of which the seasonal naive is the last, has "name", "means" for the
 * measures, "bias", "wins", and "coverage" for the levels. Its "steps" have the leading measure and
 * then each level's coverage, for each step ahead. */
json_t *backtests_json(const struct backtest_scores *scores, const struct request *request);

#endif
