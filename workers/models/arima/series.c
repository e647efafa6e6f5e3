#include "models/arima/series.h"

#include "models/arima/stl.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STRENGTH_THRESHOLD 0.64
#define KPSS_CRITICAL_VALUE 0.463 /* at the 5% level */
#define CONSTANT_TOLERANCE 1.5e-8

enum {
    MAX_LENGTH = 100000000,
    MAX_DIFFERENCES = 2,
    MAX_DIFFERENCED_PERIOD = 2000, /* the state's covariance grows with its square */
};

/* Whether the values that are present equal the first. `noise` is the rounding error that
 * differencing may have left, which is all there is to compare when the values are near zero. */
static bool is_constant(const double *x, int n, double noise)
{
    double first = NAN, distance = 0, size = 0;
    for (int t = 0; t < n; t++) {
        if (isnan(first))
            first = x[t];
        if (!isnan(x[t]) && x[t] != first) {
            distance += fabs(x[t] - first);
            size += CONSTANT_TOLERANCE * fabs(x[t]) + noise;
        }
    }
    return distance <= size;
}

static int count_present(const double *x, int n)
{
    int count = 0;
    for (int t = 0; t < n; t++)
        count += !isnan(x[t]);
    return count;
}

static double mean_of_present(const double *x, int n)
{
    double sum = 0;
    for (int t = 0; t < n; t++)
        if (!isnan(x[t]))
            sum += x[t];
    return sum / count_present(x, n);
}

/* In place; returns the new length. */
static int difference(double *x, int n, int lag)
{
    for (int t = 0; t + lag < n; t++)
        x[t] = x[t + lag] - x[t];
    return n - lag;
}

static bool can_difference(const double *x, int n, int lag)
{
    for (int t = 0; t + lag < n; t++)
        if (!isnan(x[t + lag] - x[t]))
            return true;
    return false;
}

/* The test of level stationarity of Kwiatkowski, Phillips, Schmidt and Shin (1992). */
static bool kpss_rejects(const double *x, int n)
{
    const double mean = mean_of_present(x, n);
    const int lags = (int)(3 * sqrt(n) / 13);
    double partial = 0, squares = 0, variance = 0;
    for (int t = 0; t < n; t++) {
        partial += x[t] - mean;
        squares += partial * partial;
    }
    for (int lag = 0; lag <= lags; lag++) {
        double sum = 0;
        for (int t = lag; t < n; t++)
            sum += (x[t] - mean) * (x[t - lag] - mean);
        variance += lag ? 2 * (1 - lag / (lags + 1.0)) * sum : sum;
    }
    return squares / (n * variance) > KPSS_CRITICAL_VALUE;
}

static int differences_needed(const double *x, int n, double noise, double *work)
{
    int count = 0, d = 0;
    for (int t = 0; t < n; t++)
        if (!isnan(x[t]))
            work[count++] = x[t];
    for (; d < MAX_DIFFERENCES && !is_constant(work, count, noise) && kpss_rejects(work, count);
         d++)
        count = difference(work, count, 1);
    return d;
}

/* Sets d, sd, w and settled. Returns false if memory runs out. */
static bool choose_differences(arima_series *series, double *work)
{
    const int period = series->period;
    int n = series->length;
    double noise = 0;
    for (int t = 0; t < n; t++)
        if (fabs(series->y[t]) > noise)
            noise = fabs(series->y[t]);
    noise *= 16 * DBL_EPSILON;

    if (period > 1 && (n - 1) / 2 >= period && !series->flat) {
        double strength;
        if (!arima_seasonal_strength(series->y, n, period, &strength))
            return false;
        series->sd = strength > STRENGTH_THRESHOLD && can_difference(series->w, n, period);
    }
    if (series->sd)
        n = difference(series->w, n, period);
    const int wanted = differences_needed(series->w, n, noise, work);
    for (; series->d < wanted && can_difference(series->w, n, 1); series->d++)
        n = difference(series->w, n, 1);
    series->lags = series->length - n;
    series->settled = is_constant(series->w, n, noise);
    return true;
}

static void multiply_out_differences(arima_series *series)
{
    double *delta = series->delta;
    int degree = 0;
    for (int factor = 0; factor < series->d + series->sd; factor++) {
        const int lag = factor < series->d ? 1 : series->period;
        for (int j = degree - 1; j >= 0; j--)
            delta[j + lag] -= delta[j];
        delta[lag - 1] += 1;
        degree += lag;
    }
}

static void estimate_constant(arima_series *series)
{
    const int n = series->length - series->lags;
    const int present = count_present(series->w, n);
    double squares = 0;
    series->centre = mean_of_present(series->w, n);
    for (int t = 0; t < n; t++)
        if (!isnan(series->w[t]))
            squares += (series->w[t] - series->centre) * (series->w[t] - series->centre);
    series->unit = series->settled ? 1 : 10 * sqrt(squares / (present - 1) / present);
}

/* Solves H x = b in place, where H[t][j] = delta[t + j] carries the values before the series into
 * its first values. H is triangular about its antidiagonal. */
static void solve_hankel(const double *delta, int lags, double *b, double *work)
{
    for (int j = 0; j < lags; j++) {
        const int t = lags - 1 - j;
        double rest = b[t];
        for (int i = 0; i < j; i++)
            rest -= delta[t + i] * work[i];
        work[j] = rest / delta[lags - 1];
    }
    memcpy(b, work, (size_t)lags * sizeof *b);
}

/* R's prior for the values before the series is wide but finite, so the first `lags` values say a
 * little about the ARMA process: the more, the higher their level stands above the noise. To first
 * order, they shift its later mean by its covariances with those times, weighted by
 * (prior variance * H H')^-1 z, where z is the first values differenced against zeros. */
static void weigh_prior(arima_series *series, double *work)
{
    for (int t = 0; t < series->lags; t++) {
        double z = series->y[t];
        for (int j = 0; j < t; j++)
            z -= series->delta[j] * series->y[t - 1 - j];
        series->prior[t] = z / ARIMA_PRIOR_VARIANCE;
    }
    solve_hankel(series->delta, series->lags, series->prior, work);
    solve_hankel(series->delta, series->lags, series->prior, work);
}

static bool check(const double *y, size_t length, int period, char error[ARIMA_ERROR_SIZE])
{
    if (period < 1) {
        snprintf(error, ARIMA_ERROR_SIZE, "the frequency is %d; it must be at least 1", period);
        return false;
    }
    if (length > MAX_LENGTH) {
        snprintf(error, ARIMA_ERROR_SIZE, "the series has more than %d values", MAX_LENGTH);
        return false;
    }
    for (size_t t = 0; t < length; t++)
        if (isinf(y[t])) {
            snprintf(error, ARIMA_ERROR_SIZE, "value %zu is infinite", t + 1);
            return false;
        }
    return true;
}

bool arima_series_init(arima_series *series, const double *y, size_t length, int period,
                       char error[ARIMA_ERROR_SIZE])
{
    if (!check(y, length, period, error))
        return false;
    int skipped = 0;
    while (skipped < (int)length && isnan(y[skipped]))
        skipped++;
    const int n = (int)length - skipped;
    if (n == 0) {
        snprintf(error, ARIMA_ERROR_SIZE,
                 length ? "every value is missing" : "there are no values");
        return false;
    }
    *series = (arima_series){
        .y = y + skipped,
        .length = n,
        .skipped = skipped,
        .observed = count_present(y + skipped, n),
        .period = period,
        .flat = is_constant(y + skipped, n, 0),
        .w = calloc(4 * (size_t)n, sizeof(double)),
    };
    if (!series->w)
        goto no_memory;
    series->delta = series->w + n;
    series->prior = series->delta + n;
    double *work = series->prior + n;
    memcpy(series->w, series->y, (size_t)n * sizeof *y);
    if (!choose_differences(series, work))
        goto no_memory;
    if (series->sd && period > MAX_DIFFERENCED_PERIOD) {
        snprintf(error, ARIMA_ERROR_SIZE,
                 "a season of %d values is too long to difference; the limit is %d", period,
                 MAX_DIFFERENCED_PERIOD);
        goto failed;
    }
    multiply_out_differences(series);
    estimate_constant(series);
    weigh_prior(series, work);
    return true;

no_memory:
    snprintf(error, ARIMA_ERROR_SIZE, "out of memory");
failed:
    arima_series_release(series);
    return false;
}

void arima_series_release(arima_series *series)
{
    free(series->w);
}
