#include "models/arima/series.h"

#include "models/numeric/statistics.h"
#include "models/numeric/stl.h"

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
    MIN_FILLED_LENGTH = 400,       /* a series with gaps gets a filled copy from this length */
    MIN_FILLED_SIZE = 20000,       /* and this length times period */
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

static double rounding_noise(const double *x, int n)
{
    return 16 * DBL_EPSILON * largest_magnitude(x, n);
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
        count = arima_difference(work, count, 1, 1, 0);
    return d;
}

/* Whether these differences leave a regressor constant, so that its effect would be lost. */
static bool flattens_regressor(const arima_regression_data *data, int d, int sd, double *work)
{
    for (int j = 0; j < data->count; j++) {
        int n = data->length;
        memcpy(work, data->x[j], (size_t)n * sizeof *work);
        const double noise = rounding_noise(work, n);
        n = arima_difference(work, n, data->period, d, sd);
        if (is_constant(work, n, noise))
            return true;
    }
    return false;
}

/* Sets d, sd, lags and settled from w, which holds the series less any regression, and is lost.
 * Returns false if memory runs out. */
static bool choose_differences(arima_series *series, const arima_regression_data *data,
                               double *work)
{
    const int period = series->period;
    int n = series->length;
    const double noise = rounding_noise(series->y, n) * (data->count ? n : 1);
    if (period > 1 && (n - 1) / 2 >= period && !series->flat) {
        double strength;
        if (!stl_seasonal_strength(series->w, n, period, &strength))
            return false;
        series->sd = strength > STRENGTH_THRESHOLD && can_difference(series->w, n, period) &&
                     !flattens_regressor(data, 0, 1, work);
    }
    if (series->sd)
        n = arima_difference(series->w, n, period, 0, 1);
    int wanted = differences_needed(series->w, n, noise, work);
    if (wanted > 0 && flattens_regressor(data, wanted, series->sd, work))
        wanted--;
    for (; series->d < wanted && can_difference(series->w, n, 1); series->d++)
        n = arima_difference(series->w, n, 1, 1, 0);
    series->lags = series->length - n;
    series->settled = is_constant(series->w, n, noise);
    return true;
}

static void difference_series(arima_series *series)
{
    memcpy(series->w, series->y, (size_t)series->length * sizeof(double));
    arima_difference(series->w, series->length, series->period, series->d, series->sd);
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
    const double squares = squares_of_present(series->w, n);
    series->centre = mean_of_present(series->w, n);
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

static double least_squares_effect(const arima_series *series, int t)
{
    const arima_regression *regression = series->regressions[false];
    double effect = 0;
    for (size_t j = 0; regression && j < (size_t)regression->count; j++)
        effect += regression->start[j] * regression->levels[j * (size_t)series->length + (size_t)t];
    return effect;
}

/* R's prior for the values before the series is wide but finite, so the first `lags` values say a
 * little about the ARMA process: the more, the higher their level stands above the noise. To first
 * order, they shift its later mean by its covariances with those times, weighted by
 * (prior variance * H H')^-1 z, where z is the first values differenced against zeros. */
static void weigh_prior(arima_series *series, double *work)
{
    for (int t = 0; t < series->lags; t++) {
        work[t] = series->y[t] - least_squares_effect(series, t);
        double z = work[t];
        for (int j = 0; j < t; j++)
            z -= series->delta[j] * work[t - 1 - j];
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

static bool is_gap(const arima_data *data, int t)
{
    bool gap = isnan(data->y[t]);
    for (int j = 0; j < data->regressor_count; j++)
        gap |= isnan(data->regressors[j][t]) != 0;
    return gap;
}

static bool add_regressions(arima_series *series, arima_regression_data *data)
{
    data->d = series->d;
    data->sd = series->sd;
    for (int constant = 0; data->count && constant <= (series->d + series->sd < 2); constant++) {
        series->regressions[constant] = arima_regression_new(data, constant);
        if (!series->regressions[constant])
            return false;
    }
    return true;
}

/* It is the series less its regression that is filled in, since that has the season's shape. */
static bool add_filled_copy(arima_series *series, double *work)
{
    const size_t n = (size_t)series->length;
    arima_series *filled = malloc(sizeof *filled + 2 * n * sizeof(double));
    if (!filled)
        return false;
    *filled = *series;
    series->filled = filled;
    filled->observed = series->length;
    filled->y = (double *)(filled + 1);
    filled->w = filled->y + n;
    for (int t = 0; t < series->length; t++)
        work[t] = series->y[t] - least_squares_effect(series, t);
    if (!stl_fill_gaps(work, series->length, series->period, filled->y))
        return false;
    for (int t = 0; t < series->length; t++)
        filled->y[t] += least_squares_effect(series, t);
    difference_series(filled);
    filled->prior = memset(work, 0, n * sizeof *work);
    return true;
}

/* Does all that follows from series->y. Returns false if memory runs out, or having cleared
 * *independent. */
static bool prepare(arima_series *series, const arima_data *given, bool *independent)
{
    const int n = series->length;
    double *work = series->prior + n;
    const double *x[ARIMA_MAX_REGRESSORS];
    series->observed = count_present(series->y, n);
    series->flat = is_constant(series->y, n, 0);
    series->regressors = series->flat ? 0 : given->regressor_count;
    for (int j = 0; j < series->regressors; j++)
        x[j] = given->regressors[j] + series->skipped;
    arima_regression_data data = {
        .y = series->y,
        .x = x,
        .length = n,
        .count = series->regressors,
        .first_time = series->skipped + 1,
        .period = series->period,
    };
    memcpy(series->w, series->y, (size_t)n * sizeof(double));
    if ((data.count && !arima_regression_residuals(&data, series->w, independent)) ||
        !*independent || !choose_differences(series, &data, work) ||
        !add_regressions(series, &data))
        return false;
    difference_series(series);
    multiply_out_differences(series);
    estimate_constant(series);
    weigh_prior(series, work);
    const bool slow = n >= MIN_FILLED_LENGTH && (double)n * series->period >= MIN_FILLED_SIZE;
    return !slow || !arima_series_has_gaps(series) || add_filled_copy(series, work);
}

bool arima_series_init(arima_series *series, const arima_data *data, char error[ARIMA_ERROR_SIZE])
{
    if (!check(data->y, data->length, data->period, error))
        return false;
    int skipped = 0;
    while (skipped < (int)data->length && is_gap(data, skipped))
        skipped++;
    const int n = (int)data->length - skipped;
    if (n == 0) {
        snprintf(error, ARIMA_ERROR_SIZE,
                 data->length ? "every value is missing" : "there are no values");
        return false;
    }
    *series = (arima_series){
        .y = calloc(5 * (size_t)n, sizeof(double)),
        .length = n,
        .skipped = skipped,
        .period = data->period,
    };
    if (!series->y)
        goto no_memory;
    series->w = series->y + n;
    series->delta = series->w + n;
    series->prior = series->delta + n;
    for (int t = 0; t < n; t++)
        series->y[t] = is_gap(data, skipped + t) ? NAN : data->y[skipped + t];
    bool independent = true;
    if (!prepare(series, data, &independent)) {
        if (independent)
            goto no_memory;
        snprintf(error, ARIMA_ERROR_SIZE,
                 "the regressors are rank deficient: one follows from the others, or there are too "
                 "few values");
        goto failed;
    }
    if (series->sd && series->period > MAX_DIFFERENCED_PERIOD) {
        snprintf(error, ARIMA_ERROR_SIZE,
                 "a season of %d values is too long to difference; the limit is %d", series->period,
                 MAX_DIFFERENCED_PERIOD);
        goto failed;
    }
    return true;

no_memory:
    snprintf(error, ARIMA_ERROR_SIZE, "out of memory");
failed:
    arima_series_release(series);
    return false;
}

void arima_series_release(arima_series *series)
{
    free(series->y);
    free(series->regressions[false]);
    free(series->regressions[true]);
    free(series->filled);
}
