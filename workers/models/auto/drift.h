/* Simple members of the combination, for a series without gaps or a season. Each goes wrong in
 * another way than the fitted models do, which is what a combination needs. */
#ifndef AUTO_DRIFT_H
#define AUTO_DRIFT_H

#include "models/prediction.h"

/* The median of the last `window` values, moved on by the median change over that many steps. */
bool median_drift_predict(const struct problem *problem, int window, struct prediction *prediction,
                          struct error *error);

/* The mean of a grid of ARIMA(1,1,1) models by their likelihoods, with half of their drift. The
 * grid holds simple smoothing, a damped trend and a return to a mean. */
predictor half_drift_predict;

/* For too few values to fit anything to, with gaps allowed: a recent level and a cautious slope. */
predictor few_values_predict;

#endif
