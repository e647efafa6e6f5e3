#ifndef ARIMA_FITTED_H
#define ARIMA_FITTED_H

/* What an ARIMA model is fitted to, and the fitted model. */

#include "models/numeric/vector_path.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    ARIMA_MAX_ORDER = 5,
    ARIMA_MAX_SEASONAL_ORDER = 2,
    ARIMA_MAX_REGRESSORS = 64,
    ARIMA_MAX_COEFFICIENTS =
        2 * ARIMA_MAX_ORDER + 2 * ARIMA_MAX_SEASONAL_ORDER + 1 + ARIMA_MAX_REGRESSORS,
    ARIMA_NAME_SIZE = 80,
    ARIMA_ERROR_SIZE = 160,
};

typedef struct {
    const double *y; /* [length]; NaN is a gap */
    size_t length;
    int period; /* the number of values in a season, or 1 */
    /* Columns that are not constant. A NaN makes that time a gap. */
    const double *const *regressors;
    int regressor_count;
    enum vector_path widest_path;
} arima_data;

/* ARIMA(p,d,q)(sp,sd,sq)[period]. The constant is a mean if d + sd is 0 and a drift if it is 1. */
typedef struct {
    int p, d, q;
    int sp, sd, sq;
    int period;
    bool constant;
    int regressors;
} arima_order;

/* The state-space form that stats::makeARIMA documents, filtered up to the last value, for the
 * series less its regression, mean or drift, and for unit innovation variance. */
typedef struct {
    int arma;           /* max(p + period * sp, q + period * sq + 1) elements come first, */
    int lags;           /* then the d + period * sd values before the last one, newest first */
    double *phi;        /* [arma] the multiplied-out AR coefficients, padded with zeros */
    double *theta;      /* [arma] 1, then the multiplied-out MA coefficients, padded likewise */
    double *delta;      /* [lags] y[t] is the ARMA process plus the sum of delta[j] * y[t-1-j] */
    double *mean;       /* [arma + lags] */
    double *covariance; /* [(arma + lags)^2] */
} arima_state;

typedef struct {
    arima_order order;
    int coefficient_count;
    int estimated_count; /* 0 if the data fix them exactly */
    /* In the order ar, ma, seasonal ar, seasonal ma, constant, regressors. A drift is per
     * observation, with the first value of the series at time 1. */
    double coefficients[ARIMA_MAX_COEFFICIENTS];
    double *covariance; /* [coefficient_count^2] */
    double sigma2, loglik, aic, aicc, bic;
    bool flat;         /* every value is the same, so sigma2 is 0 */
    bool converged;    /* false if the optimiser stopped at its iteration limit */
    size_t length;     /* of the series as given */
    size_t used;       /* values that are not missing, less those lost to differencing */
    double *residuals; /* [length], NaN where the value is missing */
    arima_state state;
    const char *warning; /* static text, if a shortcut may have changed the answer; else NULL */
} arima_model;

#endif
