/* The objective functions, evaluated at several points at once, one in each SIMD lane. The same
 * source (lanes_*.h) is compiled for each vector path. */
#ifndef ARIMA_KERNEL_H
#define ARIMA_KERNEL_H

#include "models/arima/series.h"
#include "models/numeric/objective.h"

/* A point holds the coefficients in the order of arima_model, with the constant as the mean of the
 * differenced series in the series' `unit`. With regressors, it ends with the axes of an
 * arima_regression instead. */
typedef enum {
    ARIMA_CSS,   /* half the log of the mean squared conditional residual */
    ARIMA_EXACT, /* minus the concentrated log likelihood per observation, less a constant; each AR
                    factor is given by the inverse tanh of its partial autocorrelations */
} arima_criterion;

typedef struct {
    struct objective kernel;
    const arima_series *series;
    arima_order order;
    arima_criterion criterion;
    double *scratch; /* from arima_scratch_new() */
} arima_objective;

extern const struct objective arima_kernel_portable, arima_kernel_avx2, arima_kernel_avx512;

struct objective arima_kernel(enum vector_path widest);

/* Working memory for any kernel and any model of this series, for free(); NULL if there is none. */
double *arima_scratch_new(const arima_series *series);

/* Runs the full Kalman filter with an ARIMA_EXACT point. Fills in the model's coefficients, its
 * residuals from the series' first value on, and its state, whose arrays start as zeros. Returns
 * the objective. */
double arima_filter(const arima_objective *objective, const double *point, arima_model *model);

#endif
