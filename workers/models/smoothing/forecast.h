/* The forecasts of one fitted ETS model. */
#ifndef SMOOTHING_FORECAST_H
#define SMOOTHING_FORECAST_H

#include "models/prediction.h"
#include "models/smoothing/optimise.h"

/* Writes the means and standard deviations over the problem's horizon. The variances are those of
 * Hyndman, Koehler, Ord and Snyder (2008, chapter 6); with a multiplicative season they are
 * approximate beyond one season. Returns false if memory runs out. */
bool ets_forecast(const struct problem *problem, const struct ets_fit *fit, double *mean,
                  double *spread);

/* Spells the model as the forecast package does: "ETS(M,Ad,M)". */
void ets_name(const struct ets_form *form, char name[MODEL_TEXT_SIZE]);

#endif
