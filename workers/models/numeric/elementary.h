/* Elementary functions that give the same bits on every processor. libm chooses its code by
 * processor, which changes last bits. */
#ifndef NUMERIC_ELEMENTARY_H
#define NUMERIC_ELEMENTARY_H

/* NaN unless x is positive, finite and normal. */
double portable_log(double x);

double portable_exp(double x);
double portable_tanh(double x);

/* For x >= 0. */
double portable_pow(double x, double exponent);

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

static inline double clamp(double x, double lowest, double highest)
{
    return x < lowest ? lowest : x > highest ? highest : x;
}

#endif
