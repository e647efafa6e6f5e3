/* The objective functions, evaluated at several points at once, one in each SIMD lane. The same
 * source (lanes_*.h) is compiled for each vector width. A lane's value depends only on its own
 * point, through IEEE operations in a fixed order, so every kernel gives the same bits. */
#ifndef ARIMA_KERNEL_H
#define ARIMA_KERNEL_H

#include "models/arima/series.h"

enum {
    ARIMA_MAX_LANES = 8,
    ARIMA_BATCH_SIZE = 32, /* a point and its central differences, in whole vectors */
    ARIMA_MAX_KERNELS = 3,
};

/* A point holds the coefficients in the order of arima_model, with the constant as the mean of the
 * differenced series in the series' `unit`. */
typedef enum {
    ARIMA_CSS,   /* half the log of the mean squared conditional residual */
    ARIMA_EXACT, /* minus the concentrated log likelihood per observation, less a constant; each AR
                    factor is given by the inverse tanh of its partial autocorrelations */
} arima_criterion;

typedef double arima_offsets[ARIMA_MAX_COEFFICIENTS][ARIMA_BATCH_SIZE];

/* Element i of point j is origin[i] + steps[j] * direction[i] + offsets[i][j]. The kernel does the
 * sums, because for a short series laying out points one by one costs a tenth of the time. */
typedef struct {
    const double *origin, *direction, *steps;
    const arima_offsets *offsets;
    double f[ARIMA_BATCH_SIZE]; /* not finite where the objective is undefined */
} arima_batch;

typedef struct arima_kernel arima_kernel;

typedef struct {
    const arima_kernel *kernel;
    const arima_series *series;
    arima_order order;
    arima_criterion criterion;
    double *scratch; /* from arima_scratch_new() */
} arima_objective;

struct arima_kernel {
    const char *name;
    int lanes;
    /* Evaluates the first `count` points, rounded up to whole vectors. */
    void (*evaluate)(const arima_objective *objective, arima_batch *batch, int count);
};

/* For a batch's offsets, and by its first row for a direction or steps. */
extern const arima_offsets arima_zeros;

extern const arima_kernel arima_kernel_portable, arima_kernel_avx2, arima_kernel_avx512;

/* Lists the kernels that this processor can run, fastest first, and returns their number. */
int arima_kernels(const arima_kernel *kernels[ARIMA_MAX_KERNELS]);

/* Working memory for any kernel and any model of this series, for free(); NULL if there is none. */
double *arima_scratch_new(const arima_series *series);

/* Runs the full Kalman filter with an ARIMA_EXACT point. Fills in the model's coefficients, its
 * residuals from the series' first value on, and its state, whose arrays start as zeros. Returns
 * the objective. */
double arima_filter(const arima_objective *objective, const double *point, arima_model *model);

/* libm chooses its code by processor, which changes last bits. These do not. The logarithm is NaN
 * unless x is positive, finite and normal. */
double arima_log(double x);
double arima_tanh(double x);

/* arima_fit() with a given kernel. */
arima_model *arima_fit_with(const arima_kernel *kernel, const double *y, size_t length, int period,
                            char error[ARIMA_ERROR_SIZE]);

#endif
