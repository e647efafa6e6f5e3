/* A series with its differencing chosen: everything that the candidate models share. */
#ifndef ARIMA_SERIES_H
#define ARIMA_SERIES_H

#include "models/arima/regression.h"

/* The variance that stats::arima gives the values before the series begins, and the one-step
 * variance from which it leaves an observation out of the likelihood. */
#define ARIMA_PRIOR_VARIANCE 1e6
#define ARIMA_DIFFUSE_VARIANCE 1e4

typedef struct arima_series {
    double *y; /* from the first value that is not missing */
    int length;
    int skipped;  /* missing values before y[0] */
    int observed; /* values of y that are not missing */
    int period, d, sd;
    int lags;      /* d + period * sd */
    double *delta; /* [lags], as in arima_state */
    double *w;     /* [length - lags] y differenced; NaN where a gap takes part */
    double *prior; /* [lags] the pull of the finite prior on the first differences; see series.c */
    double centre; /* the mean of w */
    double unit;   /* ten standard errors of that mean: the optimiser's unit for the constant */
    int regressors;
    arima_regression *regressions[2]; /* without and with the constant; NULL without regressors */
    /* Where stepping over the gaps is too slow to do in every iteration, a copy with the gaps
     * filled in, which gives the exact fit its start. It shares the other arrays. */
    struct arima_series *filled;
    bool flat;    /* y is constant */
    bool settled; /* w less the regression is constant, so there is nothing to model */
} arima_series;

/* Checks the data and chooses their differencing. On failure, words the error
 * and leaves nothing to release. */
bool arima_series_init(arima_series *series, const arima_data *data, char error[ARIMA_ERROR_SIZE]);

void arima_series_release(arima_series *series);

static inline bool arima_series_has_gaps(const arima_series *series)
{
    return series->observed < series->length;
}

/* The fast recursions cannot step over a gap. Nor can they follow R after three differences, when
 * its prior is too narrow to keep all the first values out of the likelihood. */
static inline bool arima_series_needs_filter(const arima_series *series)
{
    return arima_series_has_gaps(series) || series->d + series->sd > 2;
}

/* The number of terms in the likelihood. */
static inline int arima_series_used(const arima_series *series)
{
    return series->observed - series->lags;
}

/* The model's mean or drift that gives w a mean of 1. */
static inline double arima_series_constant_scale(const arima_series *series)
{
    return series->sd ? 1.0 / series->period : 1.0;
}

#endif
