#ifndef RANKFARM_AUTO_ARIMA_H
#define RANKFARM_AUTO_ARIMA_H

#include <Rinternals.h>

/* Fits a double vector with an integer period. Returns the parts of the model as a named list, or
 * the reason for failure as a string. */
SEXP auto_arima(SEXP y, SEXP period);

#endif
