#include "models/numeric/elementary.h"

#define LANES 2
#include "models/numeric/lanes.h"

double portable_log(double x)
{
    return lanes_log(splat(x))[0];
}

double portable_exp(double x)
{
    /* lanes_exp() reaches only as far as the normal numbers. */
    if (fabs(x) > 700)
        return square(lanes_exp(splat(clamp(x / 2, -700, 700))))[0];
    return lanes_exp(splat(x))[0];
}

double portable_tanh(double x)
{
    return lanes_tanh(splat(x))[0];
}

double portable_pow(double x, double exponent)
{
    if (x >= 0 && x <= DBL_MIN)
        return exponent > 0 ? 0 : exponent < 0 ? INFINITY : 1;
    return exponent == 1 ? x : portable_exp(exponent * portable_log(x));
}
