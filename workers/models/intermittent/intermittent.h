/* Demand that is often zero. The rate is the mean of simple smoothings at several speeds, weighed
 * by how well each forecast the series. Unlike Croston's, it falls while nothing is sold. A value
 * is zero, or a lognormal size. */
#ifndef INTERMITTENT_INTERMITTENT_H
#define INTERMITTENT_INTERMITTENT_H

#include "models/prediction.h"

/* Whether no value is negative and many are zero. Zeros before the first demand do not count, nor
 * do those at a place in the season that never has any, such as the night. */
bool is_intermittent(const struct problem *problem);

/* It fails at a negative value. */
predictor intermittent_predict;

/* The same, where the rate at time t is known to be in proportion to exposure[t], which is positive
 * and goes on over the horizon. NULL means a constant. */
bool intermittent_predict_exposed(const struct problem *problem, const double *exposure,
                                  struct prediction *prediction, struct error *error);

#endif
