#include "jobs/distributions/sample.h"

#include <math.h>
#include <stdbool.h>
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

static bool are_whole(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 1e15)
            return false;
    return true;
}

struct bins {
    size_t count;
    double width;
};

/* Whole numbers get a whole width, or else some bins would span more of them than others. */
static struct bins choose_bins(const double *sorted, size_t count, bool whole)
{
    const long double range = (long double)sorted[count - 1] - sorted[0];
    const double wanted = fmin(MOST_BINS, ceil(2 * sqrt((double)count)));
    if (!whole)
        return (struct bins){range > 0 ? (size_t)wanted : 1, (double)(range / wanted)};
    const double width = range < MOST_BINS ? 1 : ceil((double)(range + 1) / wanted);
    return (struct bins){(size_t)(range / width) + 1, width};
}

static json_t *count_bins(const double *sorted, size_t count, struct bins bins)
{
    json_t *counts = json_array();
    for (size_t bin = 1, at = 0; bin <= bins.count; bin++) {
        const size_t first = at;
        const long double end = sorted[0] + (long double)bins.width * bin;
        while (at < count && (bin == bins.count || sorted[at] < end))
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
    const bool whole = are_whole(numbers, count);
    const struct bins bins = choose_bins(numbers, count, whole);
    return json_pack(
        "{sI sf so? so sb sf so}", "count", (json_int_t)count, "mean", (double)mean, "error",
        count > 1 ? json_real((double)sqrtl(squares / (count - 1) / count)) : NULL, "quantiles",
        quantiles, "whole", whole, "width", bins.width, "bins", count_bins(numbers, count, bins));
}
