/* Vectors of LANES doubles, and elementary functions of them built from IEEE operations alone.
 * The including file defines LANES as 8, 4 or 2, for the paths of vector_path.h. */
#ifndef NUMERIC_LANES_H
#define NUMERIC_LANES_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#if LANES == 8
#define LANES_TARGET __attribute__((target("avx512f,avx512dq")))
#elif LANES == 4
#define LANES_TARGET __attribute__((target("avx2")))
#else
#define LANES_TARGET
#endif

#define LANES_FUNCTION LANES_TARGET static
#define LANES_INLINE LANES_TARGET static inline __attribute__((always_inline))

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t lane_bits __attribute__((vector_size(LANES * sizeof(double))));

#define EXPONENT_SHIFT 52
#define EXPONENT_BIAS 1023

LANES_INLINE lanes splat(double x)
{
    return x - (lanes){0};
}

LANES_INLINE lanes load(const double *x)
{
    lanes loaded;
    memcpy(&loaded, x, sizeof loaded);
    return loaded;
}

LANES_INLINE void store(double *to, lanes x)
{
    memcpy(to, &x, sizeof x);
}

LANES_INLINE lanes square(lanes x)
{
    return x * x;
}

/* `mask` is the result of a comparison. */
LANES_INLINE lanes choose(lane_bits mask, lanes yes, lanes no)
{
    return (lanes)((mask & (lane_bits)yes) | (~mask & (lane_bits)no));
}

LANES_INLINE lane_bits less(lanes a, lanes b)
{
    return (lane_bits)(a < b);
}

LANES_INLINE lane_bits is_positive_normal(lanes x)
{
    return less(splat(DBL_MIN), x) & less(x, splat(INFINITY));
}

/* Splits a positive number exactly into a fraction near 1, which it returns, and a power of two. */
LANES_INLINE lanes split_exponent(lanes x, lanes *exponent)
{
    const lane_bits one = (lane_bits)splat(1), integers = (lane_bits)splat(0x1p52);
    const lane_bits biased = ((lane_bits)x + (one - (lane_bits)splat(M_SQRT1_2))) >> EXPONENT_SHIFT;
    *exponent = (lanes)(biased | integers) - (0x1p52 + EXPONENT_BIAS);
    return (lanes)((lane_bits)x + one - (biased << EXPONENT_SHIFT));
}

/* The series of 2 atanh(s), grouped for a short chain of dependent operations. */
LANES_INLINE lanes lanes_log(lanes x)
{
    lanes exponent;
    const lanes fraction = split_exponent(x, &exponent);
    const lanes s = (fraction - 1) / (fraction + 1), s2 = s * s, s4 = s2 * s2, s8 = s4 * s4;
    const lanes low = (2 + 2.0 / 3 * s2) + s4 * (2.0 / 5 + 2.0 / 7 * s2);
    const lanes middle = (2.0 / 9 + 2.0 / 11 * s2) + s4 * (2.0 / 13 + 2.0 / 15 * s2);
    const lanes high = 2.0 / 17 + 2.0 / 19 * s2;
    const lanes value = exponent * M_LN2 + s * (low + s8 * middle + s8 * s8 * high);
    return choose(is_positive_normal(x), value, splat(NAN));
}

/* With x = k log 2 + r, exp(x) is `power` times the Padé approximant (even + odd) / (even - odd).
 */
typedef struct {
    lanes power, even, odd;
} exponential;

LANES_INLINE exponential split_exponential(lanes x)
{
    const lanes rounded = x * (1 / M_LN2) + (0x1.8p52 + EXPONENT_BIAS);
    const lanes r = x - (rounded - (0x1.8p52 + EXPONENT_BIAS)) * M_LN2, r2 = r * r;
    return (exponential){
        .power = (lanes)((lane_bits)rounded << EXPONENT_SHIFT),
        .even = (665280 + 75600 * r2) + r2 * r2 * (840 + r2),
        .odd = r * ((332640 + 10080 * r2) + r2 * r2 * 42),
    };
}

/* For x between -700 and 700. */
LANES_INLINE lanes lanes_exp(lanes x)
{
    const exponential e = split_exponential(x);
    return e.power * ((e.even + e.odd) / (e.even - e.odd));
}

LANES_INLINE lanes lanes_tanh(lanes x)
{
    const lanes limit = splat(20); /* tanh is 1 to the last bit from here on */
    x = choose(less(limit, x), limit, choose(less(x, -limit), -limit, x));
    const exponential e = split_exponential(2 * x);
    return (e.even * (e.power - 1) + e.odd * (e.power + 1)) /
           (e.even * (e.power + 1) + e.odd * (e.power - 1));
}

#endif
