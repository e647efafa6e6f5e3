#include "models/arima/regression.h"

#include "models/numeric/elementary.h"
#include "models/numeric/linear.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int arima_difference(double *x, int n, int period, int d, int sd)
{
    for (int i = 0; i < sd + d; i++) {
        const int lag = i < sd ? period : 1;
        n -= lag;
        for (int t = 0; t < n; t++)
            x[t] = x[t + lag] - x[t];
    }
    return n;
}

static int difference_all(const arima_regression_data *data, double *x)
{
    return arima_difference(x, data->length, data->period, data->d, data->sd);
}

static double column_at(const arima_regression_data *data, bool constant, int column, int t)
{
    if (constant && column == 0)
        return data->d + data->sd ? data->first_time + t : 1;
    return data->x[column - constant][t];
}

/* Appends to `out` the x[t] at which `present` has no gap, and returns the new end. */
static double *pack(const double *x, const double *present, int n, double *out)
{
    for (int t = 0; t < n; t++)
        if (!isnan(present[t]))
            *out++ = x[t];
    return out;
}

bool arima_regression_residuals(const arima_regression_data *data, double *residuals,
                                bool *independent)
{
    const int n = data->length, rows = count_present(data->y, n), count = data->count + 1;
    double *y = malloc((size_t)rows * ((size_t)count + 1) * sizeof *y);
    if (!y)
        return false;
    double *end = pack(data->y, data->y, n, y), coefficients[ARIMA_MAX_COLUMNS],
           variances[ARIMA_MAX_COLUMNS];
    for (int t = 0; t < rows; t++)
        *end++ = 1;
    for (int j = 0; j < data->count; j++)
        end = pack(data->x[j], data->y, n, end);
    const bool ok = linear_regress(y + rows, count, rows, y, coefficients, variances);
    *independent = !ok || least_of_present(variances, count) > 0;
    for (int t = 0, row = 0; t < n; t++)
        residuals[t] = isnan(data->y[t]) ? NAN : y[row++];
    free(y);
    return ok;
}

/* Sets the axes, and the columns along them. A time at which a regressor is missing has no say. */
static void find_axes(const arima_regression_data *data, bool constant, arima_regression *r)
{
    const size_t n = (size_t)data->length;
    for (int t = 0; t < data->length; t++) {
        bool complete = true;
        for (int j = 0; j < data->count; j++)
            complete &= !isnan(data->x[j][t]);
        for (int j = 0; j < r->count; j++)
            r->levels[(size_t)j * n + (size_t)t] = complete ? column_at(data, constant, j, t) : 0;
    }
    linear_rotate(r->levels, r->count, data->length, r->axes);
}

/* Regresses the differenced series on the differenced columns, for the start and the units. */
static bool estimate(const arima_regression_data *data, arima_regression *r)
{
    const size_t n = (size_t)data->length;
    double *w = malloc(n * ((size_t)r->count + 2) * sizeof *w);
    if (!w)
        return false;
    const int length = difference_all(data, memcpy(w, data->y, n * sizeof *w));
    const int rows = count_present(w, length);
    double *y = w + n, *end = pack(w, w, length, y);
    memcpy(r->differences, r->levels, (size_t)r->count * n * sizeof *w);
    for (size_t j = 0; j < (size_t)r->count; j++) {
        difference_all(data, r->differences + j * n);
        end = pack(r->differences + j * n, w, length, end);
    }
    const bool ok = linear_regress(y + rows, r->count, rows, y, r->start, r->units);
    const double variance = dot_product(y, y, rows) / int_max(rows - r->count, 1);
    for (size_t j = 0; ok && j < (size_t)r->count; j++) {
        r->units[j] = 10 * sqrt(r->units[j] * (variance > 0 ? variance : 1));
        r->start[j] = r->units[j] > 0 ? r->start[j] / r->units[j] : 0;
        for (size_t t = 0; t < n; t++) {
            r->levels[j * n + t] *= r->units[j];
            r->differences[j * n + t] *= r->units[j];
        }
    }
    free(w);
    return ok;
}

arima_regression *arima_regression_new(const arima_regression_data *data, bool constant)
{
    const size_t count = (size_t)data->count + constant, n = (size_t)data->length;
    arima_regression *r = malloc(sizeof *r + count * (count + 2 * n) * sizeof(double));
    if (!r)
        return NULL;
    r->count = (int)count;
    r->axes = (double *)(r + 1);
    r->levels = r->axes + count * count;
    r->differences = r->levels + count * n;
    find_axes(data, constant, r);
    if (estimate(data, r))
        return r;
    free(r);
    return NULL;
}

void arima_regression_coefficients(const arima_regression *regression, const double *point,
                                   double *coefficients)
{
    const int count = regression->count;
    for (int i = 0; i < count; i++) {
        coefficients[i] = 0;
        for (int j = 0; j < count; j++)
            coefficients[i] += regression->axes[j * count + i] * regression->units[j] * point[j];
    }
}
