#include "jobs/distributions/sample.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BINS = 30 };

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double share)
{
    const double place = share * (double)(count - 1);
    const double part = place - floor(place);
    return (1 - part) * sorted[(size_t)place] + part * sorted[(size_t)ceil(place)];
}

static json_t *count_bins(const double *sorted, size_t count)
{
    const long double range = (long double)sorted[count - 1] - sorted[0];
    const size_t bins = range > 0 ? (size_t)fmin(MOST_BINS, ceil(2 * sqrt((double)count))) : 1;
    json_t *counts = json_array();
    for (size_t bin = 1, at = 0; bin <= bins; bin++) {
        const size_t first = at;
        while (at < count && (bin == bins || sorted[at] < sorted[0] + range * bin / bins))
            at++;
        json_array_append_new(counts, json_integer((json_int_t)(at - first)));
    }
    return counts;
}

json_t *sample_json(double *numbers, size_t count)
{
    static const double shares[] = {0, 0.025, 0.5, 0.975, 1};
    qsort(numbers, count, sizeof *numbers, compare);
    long double mean = 0;
    long double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += numbers[i];
    mean /= count;
    for (size_t i = 0; i < count; i++)
        squares += (numbers[i] - mean) * (numbers[i] - mean);
    json_t *quantiles = json_array();
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++)
        json_array_append_new(quantiles, json_real(quantile(numbers, count, shares[i])));
    return json_pack("{sI sf so? so so}", "count", (json_int_t)count, "mean", (double)mean, "error",
                     count > 1 ? json_real((double)sqrtl(squares / (count - 1) / count)) : NULL,
                     "quantiles", quantiles, "bins", count_bins(numbers, count));
}
