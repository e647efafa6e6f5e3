#ifndef ARIMA_FITTED_H
#define ARIMA_FITTED_H

/* A fitted ARIMA model. */

#include <stdbool.h>
#include <stddef.h>

enum {
    ARIMA_MAX_ORDER = 5,
    ARIMA_MAX_SEASONAL_ORDER = 2,
    ARIMA_MAX_COEFFICIENTS = 2 * ARIMA_MAX_ORDER + 2 * ARIMA_MAX_SEASONAL_ORDER + 1,
    ARIMA_NAME_SIZE = 64,
    ARIMA_ERROR_SIZE = 160,
};

/* ARIMA(p,d,q)(sp,sd,sq)[period]. The constant is a mean if d + sd is 0 and a drift if it is 1. */
typedef struct {
    int p, d, q;
    int sp, sd, sq;
    int period;
    bool constant;
} arima_order;

/* The state-space form that stats::makeARIMA documents, filtered up to the last value, for the
 * series less its mean or drift and for unit innovation variance. */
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
    int estimated_count; /* one fewer if the data fix the constant exactly */
    /* In the order ar, ma, seasonal ar, seasonal ma, constant. A drift is per observation, with
     * the first value of the series at time 1. */
    double coefficients[ARIMA_MAX_COEFFICIENTS];
    double covariance[ARIMA_MAX_COEFFICIENTS][ARIMA_MAX_COEFFICIENTS];
    double sigma2, loglik, aic, aicc, bic;
    bool flat;         /* every value is the same, so sigma2 is 0 */
    bool converged;    /* false if the optimiser stopped at its iteration limit */
    size_t length;     /* of the series as given */
    size_t used;       /* values that are not missing, less those lost to differencing */
    double *residuals; /* [length], NaN where the value is missing */
    arima_state state;
} arima_model;

#endif
