#include "models/arima/polynomial.h"

#include "models/arima/fitted.h"
#include "models/numeric/elementary.h"
#include "models/numeric/roots.h"

#include <complex.h>
#include <math.h>

enum { MAX_ROOT_ITERATIONS = 200 };

bool arima_roots_outside(arima_factor kind, const double *x, int n, double radius)
{
    double scaled[ARIMA_MAX_ORDER] = {0}, scale = kind;
    for (int i = 0; i < n; i++) {
        scale *= radius;
        scaled[i] = x[i] * scale;
    }
    return roots_step_down(scaled, n);
}

bool arima_ar_to_free(double *x, int n)
{
    if (!roots_step_down(x, n))
        return false;
    for (int i = 0; i < n; i++)
        x[i] = 0.5 * portable_log((1 + x[i]) / (1 - x[i]));
    return true;
}

void arima_ar_from_free(double *x, int n)
{
    for (int last = 0; last < n; last++) {
        const double k = x[last] = portable_tanh(x[last]);
        for (int i = 0, j = last - 1; i <= j; i++, j--) {
            const double low = x[i], high = x[j];
            x[i] = low - k * high;
            x[j] = high - k * low;
        }
    }
}

static double norm(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* The reciprocals of an MA factor's roots, by the Durand-Kerner iteration. */
static void inverse_roots(const double *x, int n, double complex *roots)
{
    const double complex seed = 0.4 + 0.9 * (double complex)I;
    for (int i = 0; i < n; i++)
        roots[i] = i ? roots[i - 1] * seed : seed;
    double change = 1;
    for (int iteration = 0; iteration < MAX_ROOT_ITERATIONS && change > 1e-22; iteration++) {
        change = 0;
        for (int i = 0; i < n; i++) {
            double complex value = 1, others = 1;
            for (int j = 0; j < n; j++) {
                value = value * roots[i] + x[j];
                if (j != i)
                    others *= roots[i] - roots[j];
            }
            const double complex step = value * conj(others) / norm(others);
            roots[i] -= step;
            change += norm(step);
        }
    }
}

void arima_reflect_ma(double *x, int n)
{
    if (arima_roots_outside(ARIMA_MA, x, n, 1))
        return;
    double complex roots[ARIMA_MAX_ORDER], product[ARIMA_MAX_ORDER + 1] = {1};
    inverse_roots(x, n, roots);
    for (int i = 0; i < n; i++) {
        const double complex root = norm(roots[i]) > 1 ? roots[i] / norm(roots[i]) : roots[i];
        for (int j = i + 1; j > 0; j--)
            product[j] -= root * product[j - 1];
    }
    for (int i = 0; i < n; i++)
        x[i] = creal(product[i + 1]);
}
