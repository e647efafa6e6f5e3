/* The recursions, run for several points at once, one in each SIMD lane. lanes_recursions.h is
 * compiled for each vector path.
 *
 * The likelihood falls as a sum of squares rises: of the errors, or of the relative errors times
 * the geometric mean of the one-step forecasts. Those terms are called residuals here. */
#ifndef SMOOTHING_KERNEL_H
#define SMOOTHING_KERNEL_H

#include "models/numeric/vector_path.h"
#include "models/smoothing/form.h"

enum { ETS_MAX_POINTS = 32, ETS_STEPS = VECTOR_MAX_LANES };

struct ets_series {
    const double *y; /* [length] of order 1; NaN is a gap */
    int length, present;
    double *scratch; /* [length * ETS_MAX_POINTS], aligned for the widest vectors */
    const struct ets_kernel *kernel;
};

typedef double ets_products[ETS_MAX_POINTS][ETS_MAX_POINTS];

struct ets_kernel {
    /* The sums of squares at point + steps[i] * direction, each moved back into the box. */
    void (*try_steps)(const struct ets_series *series, const struct ets_form *form,
                      const double *point, const double *direction, const double steps[ETS_STEPS],
                      double squares[ETS_STEPS]);
    /* The lower triangle of X'X, where X has the residuals' derivative by each parameter as a
     * column, and then the residuals. */
    void (*linearise)(const struct ets_series *series, const struct ets_form *form,
                      const double *point, ets_products products);
};

extern const struct ets_kernel ets_kernel_portable, ets_kernel_avx2, ets_kernel_avx512;

#endif
