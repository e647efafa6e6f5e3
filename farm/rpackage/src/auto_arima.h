#ifndef RANKFARM_AUTO_ARIMA_H
#define RANKFARM_AUTO_ARIMA_H

#include <Rinternals.h>

/* Fits a double vector with an integer period and a double matrix of regressors, which may have no
 * columns. Returns the parts of the model as a named list, or the reason for failure as a string.
 */
SEXP auto_arima(SEXP y, SEXP period, SEXP regressors);

/* Returns the transformed vector with the attribute "lambda", or the reason for failure as a
 * string. A lambda of NA is chosen from the values. */
SEXP box_cox_transform(SEXP y, SEXP period, SEXP lambda);

#endif
