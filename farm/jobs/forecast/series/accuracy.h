#ifndef SERIES_ACCURACY_H
#define SERIES_ACCURACY_H

/* How close forecasts came to the values that followed. docs/backtests.md defines the measures. */

#include "jobs/forecast/series/series.h"

/* Sums over the points that have a value, so that tallies of steps, origins or series add up. */
enum {
    TALLY_POINTS,
    TALLY_SMAPE,
    TALLY_SCALED_POINTS, /* those whose origin has a scale */
    TALLY_SCALED,
    TALLY_SQUARED_POINTS,
    TALLY_SQUARED,
    TALLY_ERROR,
    TALLY_ACTUAL,
    TALLY_COVERED, /* plus a level's index */
};

struct tally {
    double sums[TALLY_COVERED + MOST_LEVELS];
};

/* What is not defined is NA. */
struct accuracy {
    double smape, mase, rmsse;
    double bias;                  /* the mean of forecast less actual */
    double relative_bias;         /* in percent of the mean absolute actual value */
    double coverage[MOST_LEVELS]; /* in percent; NA for the seasonal naive */
};

/* Adds a forecast that was made from the first `origin` steps to a tally for each step ahead.
 * Without `columns` it is the seasonal naive forecast. */
void accuracy_tally(struct tally *by_step, const struct series *series,
                    const struct request *request, size_t origin, const double *columns);

void accuracy_merge(struct tally *into, const struct tally *other);
struct accuracy accuracy_of(const struct tally *tally);

/* Of all steps together, where `tallies` are [methods][horizon]. */
struct accuracy accuracy_of_method(const struct tally *tallies, size_t horizon, size_t method);

/* The sMAPE and MASE of a forecast of the points kept back; of the seasonal naive without `mean`.
 */
void accuracy_of_holdout(const struct series *series, size_t horizon, const double *mean,
                         double scores[2]);

/* Whether over a quarter of the values are zero, so that sMAPE and MASE favour forecasts of zero.
 */
bool accuracy_is_intermittent(const struct task_rows *rows);

#endif
