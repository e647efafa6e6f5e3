/* The roots of one AR or MA factor, of degree n <= ARIMA_MAX_ORDER. An AR factor is
 * 1 - x[0] z - ..., and an MA factor 1 + x[0] z + ... */
#ifndef ARIMA_POLYNOMIAL_H
#define ARIMA_POLYNOMIAL_H

#include <stdbool.h>

typedef enum { ARIMA_AR = 1, ARIMA_MA = -1 } arima_factor;

/* Whether every root's modulus exceeds `radius`. */
bool arima_roots_outside(arima_factor kind, const double *x, int n, double radius);

/* Replaces the roots inside the unit circle by their reciprocals, which keeps the likelihood. */
void arima_reflect_ma(double *x, int n);

/* Between a stationary AR factor and the inverse tanh of its partial autocorrelations, in place.
 * The first returns false if the factor is not stationary. */
bool arima_ar_to_free(double *x, int n);
void arima_ar_from_free(double *x, int n);

#endif
