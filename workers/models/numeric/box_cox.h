/* The transformation of Box and Cox (1964), with the sign kept for negative values as Bickel and
 * Doksum (1981) and the forecast package keep it. */
#ifndef NUMERIC_BOX_COX_H
#define NUMERIC_BOX_COX_H

#include "base/error.h"

/* Unless lambda is positive, y must be. */
double box_cox(double y, double lambda);

/* Infinite beyond the range of the transformation. */
double box_cox_inverse(double z, double lambda);

/* The lambda that makes the spread within a season most even (Guerrero 1993), as
 * forecast::BoxCox(y, "auto") chooses it. y may have gaps. */
double box_cox_choose(const double *y, int length, int period);

/* Transforms y, which may have gaps, in place. It fails at a value that has no transform. */
bool box_cox_series(double *y, int length, double lambda, struct error *error);

#endif
