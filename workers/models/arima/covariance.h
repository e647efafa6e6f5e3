/* The covariance of estimated coefficients, from the numerical Hessian of the objective. */
#ifndef ARIMA_COVARIANCE_H
#define ARIMA_COVARIANCE_H

#include "models/arima/kernel.h"
#include "models/numeric/bfgs.h"

typedef bfgs_matrix arima_matrix;

/* Gives it for the coefficients as arima_model holds them. Returns false if the Hessian is singular
 * or a variance is negative. */
bool arima_covariance(const arima_objective *objective, const double *point, arima_matrix out);

/* The inverse Hessian of the objective, in the coordinates of a point. Returns false if there is
 * none. */
bool arima_inverse_hessian(const arima_objective *objective, const double *point, arima_matrix out);

#endif
