#include "models/prediction.h"

#include <math.h>

/* The z for which a normal variable lies within +-z with this probability. Hosts' erfc may differ
 * in the last bit, which the bisection stops short of. */
static double normal_quantile(double percent)
{
    double z = 0;
    for (int bit = 3; bit >= -40; bit--)
        if (erfc((z + ldexp(1, bit)) * M_SQRT1_2) >= (100 - percent) / 100)
            z += ldexp(1, bit);
    return z;
}

void prediction_interval(const struct prediction *prediction, int horizon, double level,
                         double *lower, double *upper)
{
    const double z = normal_quantile(level);
    for (int h = 0; h < horizon; h++) {
        lower[h] = prediction->mean[h] - z * prediction->spread[h];
        upper[h] = prediction->mean[h] + z * prediction->spread[h];
    }
}
