#include "models/numeric/stl.h"

#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { INNER_PASSES = 2, FILLING_PASSES = 3 };

typedef struct {
    int length, period, window;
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
    const int width = int_min(s.window, n);
    const int left = int_max(0, int_min(at - s.window / 2, n - width));
    const int reach = int_max(at - left, left + width - 1 - at) + (s.window - width) / 2;
    const double scale = 1.0 / reach;
    double total = 0, first = 0, second = 0, level = 0, moment = 0;
    for (int t = left; t < left + width; t++) {
        const double offset = t - at, distance = fabs(offset) * scale;
        const double cube = 1 - distance * distance * distance, weight = cube * cube * cube;
        total += weight;
        first += weight * offset;
        second += weight * offset * offset;
        level += weight * x[t];
        moment += weight * offset * x[t];
    }
    level /= total;
    if (!s.linear)
        return level;
    const double centre = first / total, spread = second / total - centre * centre;
    /* STL fits no slope where the window is narrow beside the whole series. */
    if (sqrt(spread) > 0.001 * (n - 1))
        level -= centre * (moment / total - centre * level) / spread;
    return level;
}

/* Evaluates at every tenth of a window and joins those points by lines. */
static void loess(const double *x, int n, smoother s, double *out)
{
    const int jump = (s.window + 9) / 10;
    out[0] = loess_at(x, n, s, 0);
    for (int from = 0; from < n - 1; from += jump) {
        const int to = int_min(from + jump, n - 1);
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
    const smoother seasonal = {parts->window, false};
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
    const smoother trend = {(int)ceil(1.5 * m / (1 - 1.5 / parts->window)) | 1, true};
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
 * either side, or the last of them at the end. */
static void fill_gaps(const double *y, int n, const double *seasonal, double *filled)
{
    for (int from = 0, to; from < n; from = to) {
        for (to = from + 1; to < n && isnan(y[to]);)
            to++;
        const double start = y[from] - seasonal[from];
        const double rise = to < n ? y[to] - seasonal[to] - start : 0;
        filled[from] = y[from];
        for (int t = from + 1; t < to; t++)
            filled[t] = seasonal[t] + start + rise * (t - from) / (to - from);
    }
}

/* Returns the block that holds the parts, all zeros, for free(). Its first `length` values are
 * spare. */
static double *decomposition_new(decomposition *parts, int length, int period, int window)
{
    const size_t room = (size_t)length + 2 * (size_t)period;
    double *x = calloc(6 * room, sizeof *x);
    if (x)
        *parts = (decomposition){
            length,       period,       window,       x + room,
            x + 2 * room, x + 3 * room, x + 4 * room, x + 5 * room,
        };
    return x;
}

static void fill_by_season(const double *y, const decomposition *parts, double *filled)
{
    const int present = count_present(y, parts->length);
    const bool seasonal = parts->period > 1 && present > 2 * parts->period;
    fill_gaps(y, parts->length, parts->seasonal, filled);
    for (int pass = 0; seasonal && present < parts->length && pass < FILLING_PASSES; pass++) {
        decompose(filled, parts);
        fill_gaps(y, parts->length, parts->seasonal, filled);
    }
}

bool stl_decompose(const double *y, int length, int period, int window, double *seasonal,
                   double *trend)
{
    decomposition parts;
    double *block = decomposition_new(&parts, length, period, window);
    if (!block)
        return false;
    parts.seasonal = seasonal;
    parts.trend = trend;
    decompose(y, &parts);
    free(block);
    return true;
}

bool stl_fill_gaps(const double *y, int length, int period, double *filled)
{
    decomposition parts;
    double *block = decomposition_new(&parts, length, int_min(period, length), STL_USUAL_WINDOW);
    if (!block)
        return false;
    fill_by_season(y, &parts, filled);
    free(block);
    return true;
}

bool stl_seasonal_strength(const double *y, int length, int period, double *strength)
{
    decomposition parts;
    double *x = decomposition_new(&parts, length, period, STL_USUAL_WINDOW);
    if (!x)
        return false;
    fill_by_season(y, &parts, x);
    decompose(x, &parts);
    for (int t = 0; t < length; t++) {
        x[t] = y[t] - parts.trend[t];
        parts.work[t] = x[t] - parts.seasonal[t];
    }
    *strength = 1 - squares_of_present(parts.work, length) / squares_of_present(x, length);
    free(x);
    return true;
}

void stl_smooth(const double *y, int length, int window, double *smooth)
{
    loess(y, length, (smoother){window, true}, smooth);
}
