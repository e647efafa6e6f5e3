#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>

int count_present(const double *x, int n)
{
    int count = 0;
    for (int t = 0; t < n; t++)
        count += !isnan(x[t]);
    return count;
}

int first_of_last(const double *x, int n, int count)
{
    while (n > 0 && count > 0)
        count -= !isnan(x[--n]);
    return n;
}

double mean_of_present(const double *x, int n)
{
    double sum = 0;
    for (int t = 0; t < n; t++)
        if (!isnan(x[t]))
            sum += x[t];
    return sum / count_present(x, n);
}

double squares_of_present(const double *x, int n)
{
    const double mean = mean_of_present(x, n);
    double sum = 0;
    for (int t = 0; t < n; t++)
        if (!isnan(x[t]))
            sum += (x[t] - mean) * (x[t] - mean);
    return sum;
}

double least_of_present(const double *x, int n)
{
    double least = INFINITY;
    for (int t = 0; t < n; t++)
        if (x[t] < least)
            least = x[t];
    return least;
}

double largest_magnitude(const double *x, int n)
{
    double largest = 0;
    for (int t = 0; t < n; t++)
        if (fabs(x[t]) > largest)
            largest = fabs(x[t]);
    return largest;
}

bool values_vary(const double *x, int n)
{
    const double least = least_of_present(x, n);
    for (int t = 0; t < n; t++)
        if (x[t] > least)
            return true;
    return false;
}

double common_step(const double *x, int n)
{
    const double largest = largest_magnitude(x, n), rounding = 1e-9 * largest;
    double step = largest;
    for (int i = 0; i < n && step > 0; i++) {
        double rest = isnan(x[i]) ? 0 : fabs(remainder(x[i], step));
        while (rest > rounding) {
            const double next = fabs(remainder(step, rest));
            step = rest;
            rest = next;
        }
        /* Euclid's algorithm magnifies rounding errors, which this takes out again. */
        step = step < 1e-6 * largest ? 0 : largest / round(largest / step);
    }
    return step;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double *x, int n)
{
    qsort(x, (size_t)n, sizeof *x, compare_doubles);
    return (x[(n - 1) / 2] + x[n / 2]) / 2;
}

double dot_product(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
