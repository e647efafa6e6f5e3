/* Automatic ARIMA: chooses, fits and forecasts the model that forecast::auto.arima() does with its
 * default arguments. Needs only libc and libm, keeps no state between calls, and gives the same
 * bits whichever vector instructions the processor has. */
#ifndef ARIMA_ARIMA_H
#define ARIMA_ARIMA_H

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

/* Fits y[0..length), in which NaN is a gap; `period` is the number of values in a season, or 1.
 * Returns a model for arima_free(), or NULL with the reason in `error`: a lower-case phrase such
 * as "value 7 is infinite", which the caller completes with the series' name. */
arima_model *arima_fit(const double *y, size_t length, int period, char error[ARIMA_ERROR_SIZE]);

/* Writes the next `horizon` point forecasts and their standard errors. Intervals are Gaussian:
 * mean +- quantile * standard_error. Returns false only if memory runs out. */
bool arima_forecast(const arima_model *model, size_t horizon, double *mean, double *standard_error);

/* Spells the model as the forecast package does: "ARIMA(0,1,1)(0,1,1)[12]", "ARIMA(1,1,0) with
 * drift", "ARIMA(1,0,0) with non-zero mean". */
void arima_name(const arima_order *order, char name[ARIMA_NAME_SIZE]);

/* Accepts NULL. */
void arima_free(arima_model *model);

#endif
