/* Several seasons, or long ones, by repeated STL (Bandara, Hyndman and Bergmeir 2021). Each season
 * repeats its last cycle, and the rest is forecast by exponential smoothing. A season is left out
 * unless the series has more than two of its cycles. */
#ifndef MSTL_MSTL_H
#define MSTL_MSTL_H

#include "models/prediction.h"

predictor mstl_predict;

#endif
