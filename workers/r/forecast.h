#ifndef R_FORECAST_H
#define R_FORECAST_H

/* forecast/forecaster.h for forecast.R. */

#include "wire/rvalue/rvalue.h"

/* Why the series cannot be forecast, or a list with an item for each of its forecasts: NULL if it
 * is made, and else the method, values, frequency, xreg, and whether it is the last. */
SEXP forecast_series(SEXP setup, SEXP fields);

/* Takes two lists of that length: the columns and the model, or NULL and why not. Returns the
 * task's value and warning. */
SEXP forecast_result(SEXP columns, SEXP words);

#endif
