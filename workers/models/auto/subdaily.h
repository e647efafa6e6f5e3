/* The combination for series with a day and a week, such as hourly ones. Each member of profile.h
 * forecasts from many earlier origins. Its errors there set its weight, and the errors of the
 * weighted mean set the intervals. */
#ifndef AUTO_SUBDAILY_H
#define AUTO_SUBDAILY_H

#include "models/prediction.h"

/* Whether the second season is a few times the first, and the series has gone through it. */
bool is_subdaily(const struct problem *problem);

/* The problem has no regressors, and values of order 1 that vary. */
predictor subdaily_predict;

#endif
