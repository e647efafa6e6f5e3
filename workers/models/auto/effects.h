/* What the regressors do to a series, so that models without regressors can forecast the rest. */
#ifndef AUTO_EFFECTS_H
#define AUTO_EFFECTS_H

#include "models/prediction.h"

struct effects {
    double *values;      /* the caller's [length + horizon]; they average zero over the past */
    double *variances;   /* the caller's [horizon], of the future values as estimates */
    bool multiplicative; /* the values are logarithms of factors */
    bool found;          /* if not, no regressor helps and the values are zeros */
};

/* The problem's values are of order 1. Returns false if memory runs out. */
bool effects_estimate(const struct problem *problem, struct effects *effects);

#endif
