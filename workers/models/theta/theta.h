/* The dynamic optimised theta model (Fiorucci, Pellegrini, Louzada, Petropoulos and Koehler 2016):
 * simple smoothing, plus a share of the slope of a line that is refitted at each step. A
 * significant season is taken out first, by the classical decomposition. */
#ifndef THETA_THETA_H
#define THETA_THETA_H

#include "models/prediction.h"

predictor theta_predict;

#endif
