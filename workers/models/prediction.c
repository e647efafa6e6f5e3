#include "models/prediction.h"

#include "models/numeric/elementary.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void prediction_describe(struct prediction *prediction, const char *format, ...)
{
    const size_t used = strlen(prediction->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prediction->text + used, sizeof prediction->text - used, format, arguments);
    va_end(arguments);
}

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

/* The quantile of Student's t that matches the normal one z. The formula is within 2% of it up to
 * the level of 99%, from 3 degrees of freedom on. */
static double student_quantile(double z, double degrees)
{
    const double rate = (degrees - 1.5) / ((degrees - 1) * (degrees - 1));
    return sqrt(degrees * (portable_exp(z * z * rate) - 1));
}

static double skewed_bound(double mean, double distance, double skew)
{
    if (skew == 0 || mean <= 0)
        return mean + distance;
    if (skew == 1)
        return mean * portable_exp(distance / mean);
    const double power = 1 - skew;
    return mean * portable_pow(fmax(1 + power * distance / mean, 0), 1 / power);
}

/* The value of an intermittent series that is exceeded with this probability. */
static double demand_bound(double mean, double spread, const struct prediction_shape *shape,
                           double above)
{
    const double chance = fmin(mean / shape->size, 1);
    if (above >= chance)
        return 0;
    const double central = 1 - 2 * above / chance;
    const double z = copysign(normal_quantile(100 * fabs(central)), central);
    return fmax(mean / chance * portable_exp(spread * (z - spread / 2)), shape->step);
}

static double nearest_multiple(double x, double step)
{
    return step > 0 ? step * floor(x / step + 0.5) : x;
}

void prediction_interval(const struct prediction *prediction, int horizon, double level,
                         double *lower, double *upper)
{
    const struct prediction_shape *shape = &prediction->shape;
    const double normal = normal_quantile(level), tail = (100 - level) / 200;
    const double z = shape->degrees > 0 ? student_quantile(normal, shape->degrees) : normal;
    for (int h = 0; h < horizon; h++) {
        const double mean = prediction->mean[h], spread = prediction->spread[h];
        if (shape->size > 0) {
            lower[h] = demand_bound(mean, spread, shape, 1 - tail);
            upper[h] = demand_bound(mean, spread, shape, tail);
        } else {
            lower[h] = skewed_bound(mean, -z * spread, shape->skew);
            upper[h] = skewed_bound(mean, z * spread, shape->skew);
        }
        lower[h] = nearest_multiple(lower[h], shape->step);
        upper[h] = nearest_multiple(upper[h], shape->step);
        /* Rounding must not take a bound past the forecast, except to a demand of zero. */
        if (shape->size == 0 && lower[h] > mean + 1e-6 * shape->step)
            lower[h] -= shape->step;
        if (shape->size == 0 && upper[h] < mean - 1e-6 * shape->step)
            upper[h] += shape->step;
    }
}
