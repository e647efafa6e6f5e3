#ifndef DISTRIBUTIONS_SAMPLE_H
#define DISTRIBUTIONS_SAMPLE_H

#include <jansson.h>

/* Describes one or more finite numbers, and sorts them. A new reference, or NULL if memory ran out.
 * It has "count"; "mean"; "error", the mean's standard error, or null for one number; "quantiles",
 * at 0, 2.5, 50, 97.5 and 100% as R's quantile() gives them; "whole", true if no number has a
 * fraction; and "bins", the counts in steps of "width" from the least number. */
json_t *sample_json(double *numbers, size_t count);

#endif
