#include "models/arima/stl.h"

#include "models/arima/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SEASONAL_WINDOW = 11, INNER_PASSES = 2, FILLING_PASSES = 4 };

typedef struct {
    int length, period;
    double *seasonal, *trend;
    double *cycles, *work, *smooth; /* with room for a period before and after the series */
} decomposition;

typedef struct {
    int window;
    bool linear;
} smoother;

/* The tricube-weighted constant or line through the window nearest to `at`, evaluated there. `at`
 * may lie one step outside x. */
static double loess_at(const double *x, int n, smoother s, int at)
{
    const int width = arima_min(s.window, n);
    const int left = arima_max(0, arima_min(at - s.window / 2, n - width));
    const int reach = arima_max(at - left, left + width - 1 - at) + (s.window - width) / 2;
    const double scale = 1.0 / reach;
    double total = 0, first = 0, second = 0, level = 0, datetime = 0;
    for (int t = left; t < left + width; t++) {
        const double offset = t - at, distance = fabs(offset) * scale;
        const double cube = 1 - distance * distance * distance, weight = cube * cube * cube;
        total += weight;
        first += weight * offset;
        second += weight * offset * offset;
        level += weight * x[t];
        datetime += weight * offset * x[t];
    }
    level /= total;
    if (!s.linear)
        return level;
    const double centre = first / total, spread = second / total - centre * centre;
    /* STL fits no slope where the window is narrow beside the whole series. */
    if (sqrt(spread) > 0.001 * (n - 1))
        level -= centre * (datetime / total - centre * level) / spread;
    return level;
}

/* Evaluates at every tenth of a window and joins those points by lines. */
static void loess(const double *x, int n, smoother s, double *out)
{
    const int jump = (s.window + 9) / 10;
    out[0] = loess_at(x, n, s, 0);
    for (int from = 0; from < n - 1; from += jump) {
        const int to = arima_min(from + jump, n - 1);
        out[to] = loess_at(x, n, s, to);
        for (int t = from + 1; t < to; t++)
            out[t] = out[from] + (out[to] - out[from]) / (to - from) * (t - from);
    }
}

/* Leaves n - width + 1 values. */
static void moving_average(const double *x, int n, int width, double *out)
{
    double sum = 0;
    for (int t = 0; t < width - 1; t++)
        sum += x[t];
    for (int t = 0; t + width <= n; t++) {
        sum += x[t + width - 1];
        out[t] = sum / width;
        sum -= x[t];
    }
}

/* Smooths each position in the cycle across the years, and one year further each way. */
static void smooth_cycles(const double *y, const decomposition *parts)
{
    const smoother seasonal = {SEASONAL_WINDOW, false};
    const int m = parts->period;
    for (int position = 0; position < m; position++) {
        int years = 0;
        for (int t = position; t < parts->length; t += m)
            parts->work[years++] = y[t] - parts->trend[t];
        parts->smooth[0] = loess_at(parts->work, years, seasonal, -1);
        loess(parts->work, years, seasonal, parts->smooth + 1);
        parts->smooth[years + 1] = loess_at(parts->work, years, seasonal, years);
        for (int year = 0; year < years + 2; year++)
            parts->cycles[position + year * m] = parts->smooth[year];
    }
}

static void decompose(const double *y, const decomposition *parts)
{
    const int n = parts->length, m = parts->period;
    const smoother low_pass = {m | 1, true};
    const smoother trend = {(int)ceil(1.5 * m / (1 - 1.5 / SEASONAL_WINDOW)) | 1, true};
    memset(parts->trend, 0, (size_t)n * sizeof *y);
    for (int pass = 0; pass < INNER_PASSES; pass++) {
        smooth_cycles(y, parts);
        moving_average(parts->cycles, n + 2 * m, m, parts->work);
        moving_average(parts->work, n + m + 1, m, parts->smooth);
        moving_average(parts->smooth, n + 2, 3, parts->work);
        loess(parts->work, n, low_pass, parts->smooth);
        for (int t = 0; t < n; t++) {
            parts->seasonal[t] = parts->cycles[t + m] - parts->smooth[t];
            parts->work[t] = y[t] - parts->seasonal[t];
        }
        loess(parts->work, n, trend, parts->trend);
    }
}

/* Fills each gap with the seasonal component plus a line through the seasonally adjusted values on
 * either side, or the last of them at the end. Returns whether there was a gap. */
static bool fill_gaps(const double *y, int n, const double *seasonal, double *filled)
{
    bool found = false;
    for (int from = 0, to; from < n; from = to) {
        for (to = from + 1; to < n && isnan(y[to]);)
            to++;
        const double start = y[from] - seasonal[from];
        const double rise = to < n ? y[to] - seasonal[to] - start : 0;
        filled[from] = y[from];
        for (int t = from + 1; t < to; t++) {
            filled[t] = seasonal[t] + start + rise * (t - from) / (to - from);
            found = true;
        }
    }
    return found;
}

static double sum_of_squares(const double *x, int n)
{
    double mean = 0, sum = 0;
    for (int t = 0; t < n; t++)
        mean += x[t];
    mean /= n;
    for (int t = 0; t < n; t++)
        sum += (x[t] - mean) * (x[t] - mean);
    return sum;
}

bool arima_seasonal_strength(const double *y, int length, int period, double *strength)
{
    const size_t room = (size_t)length + 2 * (size_t)period;
    double *x = calloc(6 * room, sizeof *x);
    if (!x)
        return false;
    const decomposition parts = {
        length, period, x + room, x + 2 * room, x + 3 * room, x + 4 * room, x + 5 * room,
    };
    bool gaps = true;
    for (int pass = 0; gaps && pass < FILLING_PASSES; pass++) {
        gaps = fill_gaps(y, length, parts.seasonal, x);
        decompose(x, &parts);
    }
    for (int t = 0; t < length; t++) {
        x[t] -= parts.trend[t];
        parts.work[t] = x[t] - parts.seasonal[t];
    }
    *strength = 1 - sum_of_squares(parts.work, length) / sum_of_squares(x, length);
    free(x);
    return true;
}
