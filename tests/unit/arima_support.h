/* Seeded series for the ARIMA tests. */
#ifndef TESTS_ARIMA_SUPPORT_H
#define TESTS_ARIMA_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *what,
                              int line)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("line %d: %s is %.17g, not %.17g", line, what, actual, expected);
}

static inline double uniform(unsigned short seed[3], double low, double high)
{
    return low + (high - low) * erand48(seed);
}

/* Autocorrelated noise, often with a wandering level or a season, and this share of gaps. The
 * first value is always present. */
static inline void simulate(unsigned short seed[3], double *y, int n, int period, double gaps)
{
    const double ar = uniform(seed, -0.7, 0.8), ma = uniform(seed, -0.7, 0.7);
    const double wander = erand48(seed) < 0.5 ? 0 : 1, season = erand48(seed) < 0.5 ? 0 : 3;
    double noise = 0, shock = 0, level = 50;
    for (int t = 0; t < n; t++) {
        noise = ar * noise + ma * shock;
        shock = uniform(seed, -1, 1);
        noise += shock;
        level += wander * uniform(seed, -0.4, 0.6);
        y[t] = level + noise + season * sin(2 * M_PI * t / period + 1);
        if (t > 0 && erand48(seed) < gaps)
            y[t] = NAN;
    }
}

#endif
