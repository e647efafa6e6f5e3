/* The combination of the models that suit a series, with calibrated intervals. */
#ifndef AUTO_AUTO_H
#define AUTO_AUTO_H

#include "models/prediction.h"

predictor auto_predict;

#endif
