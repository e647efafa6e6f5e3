/* The variable-metric minimiser of Nash (1990, algorithm 21) with R's settings. A likelihood often
 * has several optima, so the path is part of the contract: a better optimiser would choose other
 * ARIMA models. */
#ifndef NUMERIC_BFGS_H
#define NUMERIC_BFGS_H

#include "models/numeric/objective.h"

#define BFGS_DIFFERENCE_STEP 1e-3

enum bfgs_outcome {
    BFGS_CONVERGED,
    BFGS_ITERATION_LIMIT,
    BFGS_NOT_FINITE, /* at the start or in a gradient */
};

typedef double bfgs_matrix[OBJECTIVE_MAX_DIMENSION][OBJECTIVE_MAX_DIMENSION];

/* Moves x[0..n) from the start to the minimum, and sets *value to the objective there. */
enum bfgs_outcome bfgs_minimise(const struct objective *objective, int n, double *x, double *value);

/* The same with few evaluations, from a start near the minimum and an estimate of the inverse
 * Hessian. It ends when a step promises to gain less than `tolerance`. */
enum bfgs_outcome bfgs_polish(const struct objective *objective, int n, bfgs_matrix metric,
                              double tolerance, double *x, double *value);

#endif
