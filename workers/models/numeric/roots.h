/* The test of Schur and Cohn, by the Levinson recursion run backwards. */
#ifndef NUMERIC_ROOTS_H
#define NUMERIC_ROOTS_H

#include <stdbool.h>

/* Returns whether every root of 1 - x[0] z - ... - x[n - 1] z^n is outside the unit circle. If so,
 * x has become the partial autocorrelations of that autoregression; if not, x is lost. */
bool roots_step_down(double *x, int n);

#endif
