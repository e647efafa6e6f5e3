/* The covariance of estimated coefficients, from the numerical Hessian of the objective. */
#ifndef ARIMA_COVARIANCE_H
#define ARIMA_COVARIANCE_H

#include "models/arima/kernel.h"

typedef double arima_matrix[ARIMA_MAX_COEFFICIENTS][ARIMA_MAX_COEFFICIENTS];

/* Gives it for the coefficients as arima_model holds them. Returns false if the Hessian is singular
 * or a variance is negative. */
bool arima_covariance(const arima_objective *objective, const double *point, arima_matrix out);

#endif
