/* Summaries of the values that are present; NaN is a gap. */
#ifndef NUMERIC_STATISTICS_H
#define NUMERIC_STATISTICS_H

#include <stdbool.h>

int count_present(const double *x, int n);

/* Where the last `count` values that are present begin, or the first of all if there are fewer.
 * x[0] is present. */
int first_of_last(const double *x, int n, int count);

/* NaN if there are none. */
double mean_of_present(const double *x, int n);

/* The sum of the squared deviations from the mean. */
double squares_of_present(const double *x, int n);

/* Infinite if there are none. */
double least_of_present(const double *x, int n);

/* The largest absolute value; 0 if there are none. */
double largest_magnitude(const double *x, int n);

/* Whether two of the values differ. */
bool values_vary(const double *x, int n);

/* The largest number of which every value is a whole multiple, as counts are of 1 or of the size of
 * a pack. 0 if there is none, or if it is below a millionth of the largest value. */
double common_step(const double *x, int n);

/* Sorts x, which has no gaps and at least one value. */
double median_of(double *x, int n);

/* The sum of a[i] * b[i], in order. */
double dot_product(const double *a, const double *b, int n);

#endif
