/* Linear algebra for regressions. A matrix of columns holds them one after another. */
#ifndef NUMERIC_LINEAR_H
#define NUMERIC_LINEAR_H

#include <stdbool.h>

/* Solves a x = b, where a[i * n + j] is symmetric and only j <= i is read. x replaces b, and a is
 * lost. Returns false unless a is positive definite. */
bool linear_solve(double *a, int n, double *b);

/* Takes from `column` its projections on `count` orthonormal columns, and writes their sizes to
 * parts[0..count). It scales the rest to unit length and returns the length that it had, or 0 if
 * only rounding error was left. Column after column, this is the QR decomposition. */
double linear_orthogonalise(const double *orthonormal, int count, int rows, double *column,
                            double *parts);

/* Least squares on `count` columns, which are lost. y becomes the residuals. Unless NULL,
 * `variances` gets the diagonal of the inverse of X'X. A column that depends on those before it has
 * a coefficient and a variance of 0. Returns false if memory runs out. */
bool linear_regress(double *columns, int count, int rows, double *y, double *coefficients,
                    double *variances);

/* Turns the columns until they are orthogonal, by the method of Jacobi, and sorts them by falling
 * length. rotation[0..count^2) gets the right singular vectors as its columns. */
void linear_rotate(double *columns, int count, int rows, double *rotation);

#endif
