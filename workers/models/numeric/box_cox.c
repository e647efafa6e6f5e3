#include "models/numeric/box_cox.h"

#include "models/numeric/brent.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>

#define LOWEST_LAMBDA (-0.9)
#define HIGHEST_LAMBDA 2.0

double box_cox(double y, double lambda)
{
    if (lambda == 0)
        return portable_log(y);
    return (copysign(portable_pow(fabs(y), lambda), y) - 1) / lambda;
}

double box_cox_inverse(double z, double lambda)
{
    if (lambda == 0)
        return portable_exp(z);
    const double power = z * lambda + 1;
    if (lambda < 0 && power <= 0)
        return INFINITY;
    return copysign(portable_pow(fabs(power), 1 / lambda), power);
}

struct blocks {
    struct curve curve;
    const double *y;
    int count, size;
};

/* The coefficient of variation of the blocks' spreads after the transformation. */
static double unevenness(const struct curve *curve, double lambda)
{
    const struct blocks *blocks = (const struct blocks *)curve;
    double count = 0, mean = 0, squares = 0;
    for (int i = 0; i < blocks->count; i++) {
        const double *block = blocks->y + i * blocks->size;
        const int present = count_present(block, blocks->size);
        const double ratio = sqrt(squares_of_present(block, blocks->size) / (present - 1)) /
                             portable_pow(mean_of_present(block, blocks->size), 1 - lambda);
        if (isnan(ratio))
            continue;
        const double deviation = ratio - mean;
        mean += deviation / ++count;
        squares += deviation * (ratio - mean);
    }
    return sqrt(squares / (count - 1)) / mean;
}

double box_cox_choose(const double *y, int length, int period)
{
    for (; length > 0 && isnan(*y); length--)
        y++;
    const int size = int_max(period, 2);
    const struct blocks blocks = {{unevenness}, y + length % size, length / size, size};
    if (length <= 2 * period || isnan(unevenness(&blocks.curve, 1)))
        return 1;
    const double lowest = least_of_present(y, length) > 0 ? LOWEST_LAMBDA : 0;
    return brent_minimise(&blocks.curve, lowest, HIGHEST_LAMBDA);
}

bool box_cox_series(double *y, int length, double lambda, struct error *error)
{
    for (int t = 0; t < length; t++) {
        if (lambda <= 0 && y[t] <= 0)
            return error_set(error, "value %d is %g, and a lambda of %g needs positive values",
                             t + 1, y[t], lambda);
        y[t] = isfinite(y[t]) ? box_cox(y[t], lambda) : y[t];
    }
    return true;
}
