/* The combination for ordinary series: yearly to daily ones. */
#ifndef AUTO_COMBINATION_H
#define AUTO_COMBINATION_H

#include "models/prediction.h"

/* The problem has no regressors, and values of order 1 that vary. */
predictor combination_predict;

#endif
