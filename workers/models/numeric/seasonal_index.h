/* The classical decomposition: one index for each position in a season. */
#ifndef NUMERIC_SEASONAL_INDEX_H
#define NUMERIC_SEASONAL_INDEX_H

#include <stdbool.h>

/* Writes index[0..period): the mean ratio of y to its centred moving average, or the mean
 * difference, normalised to average 1 or 0. y has no gaps and at least one period; with less than
 * two, its mean stands in for the moving average. */
void seasonal_indices(const double *y, int length, int period, bool multiplicative, double *index);

/* Whether the autocorrelation at this lag is significant at 10%, by Bartlett's formula. This is the
 * test of the theta method. y has no gaps. */
bool seasonal_by_autocorrelation(const double *y, int length, int period);

#endif
