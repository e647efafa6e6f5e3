/* The variable-metric minimiser of Nash (1990, algorithm 21) with R's settings. The likelihood
 * often has several optima, so the path is part of the contract: a better optimiser would choose
 * other models. */
#ifndef ARIMA_BFGS_H
#define ARIMA_BFGS_H

#include "models/arima/kernel.h"

#define ARIMA_DIFFERENCE_STEP 1e-3

typedef enum {
    ARIMA_CONVERGED,
    ARIMA_ITERATION_LIMIT,
    ARIMA_NOT_FINITE, /* at the start or in a gradient */
} arima_outcome;

/* Moves x from the start to the minimum, and sets *value to the objective there. */
arima_outcome arima_minimise(const arima_objective *objective, double *x, double *value);

#endif
