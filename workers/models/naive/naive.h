/* The benchmarks: a random walk, and one for each position in the season. */
#ifndef NAIVE_NAIVE_H
#define NAIVE_NAIVE_H

#include "models/prediction.h"

/* Repeats the last value. */
predictor naive_predict;

/* Repeats the last value at each position of the first season. A position that has none gets the
 * last value of all. */
predictor seasonal_naive_predict;

#endif
