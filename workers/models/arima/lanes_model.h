/* From a point to the model's polynomials and its stationary covariances. */
#ifndef ARIMA_LANES_MODEL_H
#define ARIMA_LANES_MODEL_H

#include "models/arima/kernel.h"
#include "models/arima/order.h"
#include "models/numeric/lanes.h"

typedef struct {
    lanes coefficients[ARIMA_MAX_COEFFICIENTS];
    lanes mean; /* of the differenced series */
    const lanes *ar, *ma, *sar, *sma, *axes;
    const arima_regression *regression; /* NULL without regressors; it includes the constant */
} factors;

/* Hands out `count` vectors of the scratch memory. */
LANES_INLINE lanes *take(lanes **scratch, int count)
{
    lanes *taken = *scratch;
    *scratch += count;
    return taken;
}

/* x[j] -= k * x[n - j] for j from `first` to n - first, all at once. */
LANES_INLINE void subtract_reversed(lanes *x, int first, int n, lanes k)
{
    for (int i = first, j = n - first; i <= j; i++, j--) {
        const lanes low = x[i], high = x[j];
        x[i] = low - k * high;
        x[j] = high - k * low;
    }
}

/* Maps free parameters to a stationary AR factor (Jones 1980). */
LANES_INLINE void make_stationary(lanes *x, int n)
{
    for (int i = 0; i < n; i++) {
        x[i] = lanes_tanh(x[i]);
        subtract_reversed(x, 0, i - 1, x[i]);
    }
}

LANES_INLINE void read_factors(const arima_objective *objective, const struct point_batch *batch,
                               int first, factors *m)
{
    const arima_order *order = &objective->order;
    const int count = arima_arma_count(order), all = arima_coefficient_count(order);
    const lanes step = load(batch->steps + first);
    for (int i = 0; i < all; i++)
        m->coefficients[i] = batch->origin[i] + step * batch->direction[i] +
                             load(batch->offsets + i * batch->stride + first);
    m->regression = objective->series->regressions[order->constant];
    m->axes = m->coefficients + count;
    m->mean = order->constant && !m->regression ? m->coefficients[count] * objective->series->unit
                                                : splat(0);
    m->ar = m->coefficients;
    m->ma = m->ar + order->p;
    m->sar = m->ma + order->q;
    m->sma = m->sar + order->sp;
    if (objective->criterion == ARIMA_EXACT) {
        make_stationary(m->coefficients, order->p);
        make_stationary(m->coefficients + order->p + order->q, order->sp);
    }
}

/* The regression's effect at time t, by its `levels` or its `differences`. */
LANES_INLINE lanes regression_at(const factors *m, const double *columns, int length, int t)
{
    lanes sum = splat(0);
    for (int j = 0; j < m->regression->count; j++)
        sum += m->axes[j] * columns[(size_t)j * (size_t)length + (size_t)t];
    return sum;
}

/* Writes the differenced series less its mean or regression. */
LANES_INLINE void centre_series(const arima_series *series, const factors *m, lanes *out)
{
    const int n = series->length - series->lags;
    const double *w = series->w;
    const lanes mean = m->mean;
    if (m->regression)
        for (int t = 0; t < n; t++)
            out[t] = w[t] - regression_at(m, m->regression->differences, series->length, t);
    else
        for (int t = 0; t < n; t++)
            out[t] = w[t] - mean;
}

/* out[0..size) = (1 + sign * short(z)) (1 + sign * seasonal(z^period)). The factors' terms never
 * meet, because a model with seasonal terms has orders below the period. */
LANES_INLINE void multiply_out(const lanes *plain, int n, const lanes *seasonal, int sn, int period,
                               double sign, lanes *out, int size)
{
    for (int i = 0; i < size; i++)
        out[i] = splat(0);
    for (int j = 0; j <= sn; j++) {
        const lanes head = j ? sign * seasonal[j - 1] : splat(1);
        out[j * period] = head;
        for (int i = 0; i < n; i++)
            out[j * period + i + 1] = sign * head * plain[i];
    }
}

/* The autocovariances of 1 + x[0] z + ... at lags 0 to n. */
LANES_INLINE void factor_covariances(const lanes *x, int n, lanes *out)
{
    for (int lag = 0; lag <= n; lag++) {
        lanes sum = lag ? x[lag - 1] : splat(1);
        for (int i = lag; i < n; i++)
            sum += x[i] * x[i - lag];
        out[lag] = sum;
    }
}

/* out[0..size) = the autocovariances of the multiplied-out moving average. */
LANES_INLINE void ma_covariances(const arima_order *order, const factors *m, lanes *out, int size)
{
    lanes plain[ARIMA_MAX_ORDER + 1], seasonal[ARIMA_MAX_SEASONAL_ORDER + 1];
    factor_covariances(m->ma, order->q, plain);
    factor_covariances(m->sma, order->sq, seasonal);
    for (int i = 0; i < size; i++)
        out[i] = splat(0);
    for (int j = 0; j <= order->sq; j++)
        for (int i = j ? -order->q : 0; i <= order->q; i++)
            out[j * order->period + i] += seasonal[j] * plain[i < 0 ? -i : i];
}

/* Solves a(z) x(1/z) + a(1/z) x(z) = b(z), where a has degree p and starts with 1, and b is
 * symmetric with degree n >= p. x replaces b, and a is lost. Each Levinson step down takes a degree
 * off a and gives one term; the steps are then undone on x. With the AR polynomial and the MA
 * autocovariances, x / a is the causal half of the process's autocovariance function. */
LANES_INLINE void solve_symmetric(lanes *a, int p, lanes *b, int n)
{
    for (int i = n; i > p; i--)
        for (int j = 1; j <= p; j++)
            b[i - j] -= b[i] * a[j];
    lanes lead = splat(1), inverse = splat(1);
    for (int i = p; i > 0; i--) {
        const lanes reflection = a[i] * inverse;
        lead -= reflection * a[i];
        inverse = 1 / lead;
        a[i] = reflection;
        subtract_reversed(a, 1, i, reflection);
        const lanes term = b[i] * inverse;
        b[i] = term;
        for (int j = 1; j < i; j++)
            b[i - j] -= term * a[j];
    }
    b[0] *= 0.5 * inverse;
    for (int i = 1; i <= p; i++)
        subtract_reversed(b, 0, i, a[i]);
}

/* Fills ar[0..size) with the AR polynomial, 1 - phi(z), and first[0..size) with the first row of
 * the stationary covariance of the state. `size` exceeds both degrees; `work` is as long. */
LANES_INLINE void stationary_row(const arima_order *order, const factors *m, int size, lanes *ar,
                                 lanes *first, lanes *work)
{
    const int p = arima_ar_degree(order);
    multiply_out(m->ar, order->p, m->sar, order->sp, order->period, -1, ar, size);
    ma_covariances(order, m, first, size);
    for (int i = 0; i <= p; i++)
        work[i] = ar[i];
    solve_symmetric(work, p, first, int_max(p, arima_ma_degree(order)));
    const lanes half = first[0];
    for (int i = 0; i <= p; i++)
        first[i] += half * ar[i];
}

/* The sums that make up the likelihood. The determinant is a product, its exponent kept apart. */
typedef struct {
    lanes squares, count, product, exponent;
} tally;

/* Each factor is under ARIMA_DIFFUSE_VARIANCE, so this many cannot overflow the product. */
enum { TALLY_RUN = 32 };

LANES_INLINE tally tally_new(void)
{
    return (tally){splat(0), splat(0), splat(1), splat(0)};
}

LANES_INLINE void tally_add(tally *sums, lanes scaled_square, lanes variance)
{
    const lane_bits counts = less(variance, splat(ARIMA_DIFFUSE_VARIANCE));
    sums->squares = choose(counts, sums->squares + scaled_square, sums->squares);
    sums->count = choose(counts, sums->count + 1, sums->count);
    sums->product = choose(counts, sums->product * variance, sums->product);
}

LANES_INLINE void tally_rescale(tally *sums)
{
    lanes exponent;
    const lanes fraction = split_exponent(sums->product, &exponent);
    sums->product = choose(is_positive_normal(sums->product), fraction, splat(NAN));
    sums->exponent += exponent;
}

LANES_INLINE lanes tally_objective(const tally *sums)
{
    const lanes share = 1 / sums->count;
    const lanes determinant = lanes_log(sums->product) + sums->exponent * M_LN2;
    return 0.5 * (lanes_log(sums->squares * share) + determinant * share);
}

#endif
