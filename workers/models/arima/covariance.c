#include "models/arima/covariance.h"

#include "models/arima/order.h"
#include "models/arima/polynomial.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MAX = ARIMA_MAX_COEFFICIENTS,
    CORNERS = 4,
    PAIRS_IN_BATCH = 8,
    POINTS = CORNERS * PAIRS_IN_BATCH
};

typedef struct {
    int i, j;
} pair;

/* Central differences of central differences: four points for each pair of parameters. */
static void difference_pairs(const arima_objective *objective, const double *point, int n,
                             const pair *pairs, int count, arima_matrix hessian)
{
    const double h = BFGS_DIFFERENCE_STEP;
    double offsets[MAX * POINTS], values[POINTS];
    memset(offsets, 0, (size_t)n * POINTS * sizeof *offsets);
    const struct point_batch batch = {point, batch_zeros, batch_zeros, offsets, POINTS, values};
    for (int lane = 0; lane < CORNERS * count; lane++) {
        offsets[pairs[lane / CORNERS].i * POINTS + lane] += lane & 1 ? -h : h;
        offsets[pairs[lane / CORNERS].j * POINTS + lane] += lane & 2 ? -h : h;
    }
    objective->kernel.evaluate(&objective->kernel, &batch, CORNERS * count);
    for (int k = 0; k < count; k++) {
        const double *f = &values[CORNERS * k];
        hessian[pairs[k].i][pairs[k].j] = hessian[pairs[k].j][pairs[k].i] =
            ((f[0] - f[1]) - (f[2] - f[3])) / (4 * h * h);
    }
}

static void find_hessian(const arima_objective *objective, const double *point, int n,
                         arima_matrix hessian)
{
    pair pairs[PAIRS_IN_BATCH];
    int count = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) {
            pairs[count++] = (pair){i, j};
            if (count == PAIRS_IN_BATCH || j == n - 1) {
                difference_pairs(objective, point, n, pairs, count, hessian);
                count = 0;
            }
        }
}

/* The largest sum of a row's absolute values; NaN if there is one. */
static double matrix_norm(arima_matrix a, int n)
{
    double largest = 0;
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += fabs(a[i][j]);
        if (sum > largest || isnan(sum))
            largest = sum;
    }
    return largest;
}

static void swap(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

/* Gauss-Jordan elimination, which destroys `a`. Singular means what it does to R's solve(): a
 * condition number above 1 / epsilon. */
static bool invert(arima_matrix a, int n, arima_matrix inverse)
{
    const double norm = matrix_norm(a, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            inverse[i][j] = i == j;
    for (int column = 0; column < n; column++) {
        int pivot = column;
        for (int i = column + 1; i < n; i++)
            if (fabs(a[i][column]) > fabs(a[pivot][column]))
                pivot = i;
        const double scale = 1 / a[pivot][column];
        for (int j = 0; j < n; j++) {
            swap(&a[pivot][j], &a[column][j]);
            swap(&inverse[pivot][j], &inverse[column][j]);
            a[column][j] *= scale;
            inverse[column][j] *= scale;
        }
        for (int i = 0; i < n; i++) {
            const double multiple = a[i][column];
            for (int j = 0; j < n && i != column; j++) {
                a[i][j] -= multiple * a[column][j];
                inverse[i][j] -= multiple * inverse[column][j];
            }
        }
    }
    return norm * matrix_norm(inverse, n) * DBL_EPSILON <= 1;
}

static void transpose(arima_matrix c, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            swap(&c[i][j], &c[j][i]);
}

/* Maps the last rows and columns from the regression's axes to its coefficients. */
static void map_regression(const arima_regression *regression, int n, arima_matrix c)
{
    const int count = regression->count, first = n - count;
    for (int side = 0; side < 2; side++) {
        for (int j = 0; j < n; j++) {
            double point[ARIMA_MAX_COLUMNS];
            for (int k = 0; k < count; k++)
                point[k] = c[j][first + k] / regression->units[k];
            arima_regression_coefficients(regression, point, c[j] + first);
        }
        transpose(c, n);
    }
}

/* Maps the rows and columns of the AR factor at [first, first + size) from free parameters to
 * coefficients, with forward differences for the Jacobian as in R. */
static void map_ar_factor(const double *point, int first, int size, int n, arima_matrix c)
{
    double moved[ARIMA_MAX_ORDER + 1][ARIMA_MAX_ORDER]; /* the last row is not moved */
    for (int k = 0; k <= size; k++) {
        for (int i = 0; i < size; i++)
            moved[k][i] = point[first + i] + (i == k ? BFGS_DIFFERENCE_STEP : 0);
        arima_ar_from_free(moved[k], size);
    }
    for (int side = 0; side < 2 && size > 0; side++) {
        for (int j = 0; j < n; j++) {
            double mapped[ARIMA_MAX_ORDER] = {0};
            for (int i = 0; i < size; i++)
                for (int k = 0; k < size; k++)
                    mapped[i] += (moved[k][i] - moved[size][i]) * c[j][first + k];
            for (int i = 0; i < size; i++)
                c[j][first + i] = mapped[i] / BFGS_DIFFERENCE_STEP;
        }
        transpose(c, n);
    }
}

bool arima_inverse_hessian(const arima_objective *objective, const double *point, arima_matrix out)
{
    const int n = arima_coefficient_count(&objective->order);
    arima_matrix hessian;
    find_hessian(objective, point, n, hessian);
    return invert(hessian, n, out);
}

bool arima_covariance(const arima_objective *objective, const double *point, arima_matrix out)
{
    const arima_order *order = &objective->order;
    const arima_series *series = objective->series;
    const int n = arima_coefficient_count(order);
    double units[MAX];
    for (int i = 0; i < n; i++)
        units[i] = 1;
    const arima_regression *regression = series->regressions[order->constant];
    if (regression)
        memcpy(units + n - regression->count, regression->units,
               (size_t)regression->count * sizeof *units);
    else if (order->constant)
        units[n - 1] = series->unit * arima_series_constant_scale(series);

    arima_matrix hessian;
    find_hessian(objective, point, n, hessian);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            hessian[i][j] *= arima_series_used(series) / (units[i] * units[j]);
    if (!invert(hessian, n, out))
        return false;
    if (regression)
        map_regression(regression, n, out);
    if (objective->criterion == ARIMA_EXACT) {
        map_ar_factor(point, 0, order->p, n, out);
        map_ar_factor(point, order->p + order->q, order->sp, n, out);
    }
    for (int i = 0; i < n; i++)
        if (!(out[i][i] >= 0))
            return false;
    return true;
}
