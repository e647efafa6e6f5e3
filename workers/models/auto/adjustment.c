#include "models/auto/adjustment.h"

#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_SHARE_OF_MEAN 0.01
#define CYCLE_DISCOUNT 0.85 /* the weight of a cycle, against that of the next */
#define OUTLIER_LIMIT 2.0   /* in median absolute residuals */

enum {
    ROBUST_PASSES = 2,
    SMOOTH_PARTS = 12, /* a long season is smoothed over this fraction of its cycle */
};

/* The values less their centred moving average. */
struct deviations {
    double *values, *weights, *work;
    int count, period;
};

bool suits_logarithms(const double *y, int length)
{
    const double least = least_of_present(y, length);
    return least > 0 && least > LEAST_SHARE_OF_MEAN * mean_of_present(y, length);
}

/* The moving average stops half a cycle short of each end, and goes on from there as a line. */
static void detrend(const double *z, const struct deviations *d)
{
    const int half = d->period / 2, last = d->count - 1 - half;
    const int reach = int_min(d->period, last - half);
    double sum = 0, *trend = d->values;
    for (int t = 0; t < 2 * half; t++)
        sum += z[t];
    for (int t = half; t <= last; t++) {
        sum += z[t + half];
        trend[t] = (sum - (d->period % 2 ? 0 : (z[t - half] + z[t + half]) / 2)) / d->period;
        sum -= z[t - half];
    }
    for (int i = 1; i <= half; i++) {
        trend[half - i] = trend[half] - i * (trend[half + reach] - trend[half]) / reach;
        trend[last + i] = trend[last] + i * (trend[last] - trend[last - reach]) / reach;
    }
    for (int t = 0; t < d->count; t++)
        d->values[t] = z[t] - trend[t];
}

static double residual(const struct deviations *d, const double *index, int i)
{
    return d->values[i] - index[i % d->period];
}

/* Sets each index to its weighted mean, and returns the variance of such a mean. */
static double average_positions(const struct deviations *d, double *index)
{
    double cycles = 0, squares = 0, total = 0;
    for (int start = 0; start < d->period; start++) {
        double sum = 0, weights = 0, squared_weights = 0;
        for (int i = start; i < d->count; i += d->period) {
            sum += d->weights[i] * d->values[i];
            weights += d->weights[i];
            squared_weights += d->weights[i] * d->weights[i];
        }
        index[start] = sum / weights;
        cycles += weights * weights / squared_weights / d->period;
        total += weights;
    }
    for (int i = 0; i < d->count; i++)
        squares += d->weights[i] * residual(d, index, i) * residual(d, index, i);
    return squares / total / fmax(cycles - 1, 0.3);
}

/* Discounts the past, and the residuals from `index` beyond `limit` as Huber (1964) does. */
static void weigh(const struct deviations *d, const double *index, double limit)
{
    const double discount = portable_pow(CYCLE_DISCOUNT, 1.0 / d->period);
    double weight = 1;
    for (int i = d->count - 1; i >= 0; i--) {
        const double size = limit > 0 ? fabs(residual(d, index, i)) : 0;
        d->weights[i] = size > limit ? weight * limit / size : weight;
        weight = weight > 1e-30 ? weight * discount : weight;
    }
}

/* The share of x[0..n) that is not noise of this total size, after James and Stein (1961). */
static double signal_share(const double *x, int n, double noise)
{
    const double squares = dot_product(x, x, n);
    return squares > noise ? 1 - noise / squares : 0;
}

/* A long season's smooth shape and its detail are shrunk apart, since the shape is known better. A
 * position that stands far out, such as a holiday, keeps its detail. Returns the share of the
 * noise that is left in the indices. */
static double shrink(double *index, int period, double variance, double *smooth)
{
    const int reach = period / SMOOTH_PARTS / 2 * (period > 2 * SMOOTH_PARTS),
              width = 2 * reach + 1;
    const double mean = mean_of_present(index, period);
    for (int i = 0; i < period; i++) {
        smooth[i] = -mean;
        for (int j = -reach; j <= reach; j++)
            smooth[i] += index[(i + j + period) % period] / width;
    }
    for (int i = 0; i < period; i++)
        index[i] -= mean + smooth[i];
    const double shape = signal_share(smooth, period, variance * (period - 1) / width);
    const double detail = signal_share(index, period, variance * period * (width - 1) / width);
    const double far_out = 2 * portable_log(period) * variance;
    for (int i = 0; i < period; i++)
        index[i] = shape * smooth[i] + fmax(detail, signal_share(index + i, 1, far_out)) * index[i];
    return (shape + detail * (width - 1)) / width;
}

/* The noise that is left in the indices makes past errors smaller and future ones larger, by the
 * same variance. Returns the sum of the two. */
static double estimate(const struct deviations *d, double *index)
{
    weigh(d, index, 0);
    double variance = average_positions(d, index);
    for (int pass = 0; pass < ROBUST_PASSES; pass++) {
        for (int i = 0; i < d->count; i++)
            d->work[i] = fabs(residual(d, index, i));
        weigh(d, index, OUTLIER_LIMIT * median_of(d->work, d->count));
        variance = average_positions(d, index);
    }
    return 2 * variance * shrink(index, d->period, variance, d->work);
}

bool shows_season(int length, int period)
{
    return period > 1 && length / 2 >= period;
}

bool take_out_season(double *y, int length, int horizon, int period, bool multiplicative,
                     struct seasons *seasons)
{
    if (!shows_season(length, period))
        return true;
    const size_t n = (size_t)length;
    double *index = calloc(4 * n, sizeof *index);
    if (!index)
        return false;
    const struct deviations d = {
        index + n, index + 2 * n, index + 3 * n, length, period,
    };
    for (int t = 0; t < length; t++)
        d.work[t] = multiplicative ? portable_log(y[t]) : y[t];
    detrend(d.work, &d);
    seasons->variance += estimate(&d, index);
    for (int t = 0; t < length + horizon; t++)
        seasons->effect[t] += index[t % period];
    for (int t = 0; t < length; t++)
        y[t] = multiplicative ? y[t] * portable_exp(-index[t % period]) : y[t] - index[t % period];
    free(index);
    return true;
}

void restore_effect(const double *effect, int horizon, bool multiplicative,
                    struct prediction *prediction)
{
    for (int h = 0; h < horizon; h++) {
        const double factor = multiplicative ? portable_exp(effect[h]) : 1;
        prediction->mean[h] = prediction->mean[h] * factor + (multiplicative ? 0 : effect[h]);
        prediction->spread[h] *= factor;
    }
}
