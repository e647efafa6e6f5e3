/* Exponential smoothing. */
#ifndef SMOOTHING_SMOOTHING_H
#define SMOOTHING_SMOOTHING_H

#include "models/prediction.h"

/* The ETS model of least AICc. */
predictor smoothing_predict;

/* The mean of the ETS models by their Akaike weights (Kolassa 2011), named after the best. */
predictor smoothing_average_predict;

#endif
