#include "models/auto/terms.h"

#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    VALUES_A_TERM = 12, /* a series gets no more derived terms than it has values for */
    DELAYS = 2,
};

_Static_assert((int)MODEL_MAX_REGRESSORS <= TERMS_MOST, "every regressor is a term");

/* Where a term bends, as shares of the regressor's past values. */
static const double knots[] = {0.5, 0.2, 0.8, 0.95};

struct builder {
    const struct problem *problem;
    struct terms *terms;
    int most;
    double *work; /* [rows] */
};

/* Keeps the next column, centred and scaled, if it varies where the series is present. */
static void keep_next(const struct builder *b)
{
    double *column = terms_column(b->terms, b->terms->count);
    const int n = b->problem->length;
    for (int t = 0; t < n; t++)
        b->work[t] = isnan(b->problem->y[t]) ? NAN : column[t];
    if (b->terms->count == b->most || !values_vary(b->work, n))
        return;
    const double size = largest_magnitude(b->work, n), mean = mean_of_present(b->work, n);
    for (size_t t = 0; t < b->terms->rows; t++)
        column[t] = isnan(column[t]) ? 0 : (column[t] - mean) / size;
    b->terms->count++;
}

static void add_bends(const struct builder *b, int source)
{
    const double *x = terms_column(b->terms, source);
    const int n = b->problem->length;
    double at[sizeof knots / sizeof *knots];
    median_of(memcpy(b->work, x, (size_t)n * sizeof *x), n);
    const double least = b->work[0];
    for (size_t i = 0; i < sizeof at / sizeof *at; i++)
        at[i] = b->work[(int)(knots[i] * (n - 1))];
    for (size_t i = 0; i < sizeof at / sizeof *at; i++) {
        double *column = terms_column(b->terms, b->terms->count);
        for (size_t t = 0; t < b->terms->rows; t++)
            column[t] = fmax(x[t] - at[i], 0);
        if (at[i] > least)
            keep_next(b);
    }
}

/* The mean of the earlier values, with weights that fade over about `memory` steps. */
static void add_delay(const struct builder *b, int source, double memory)
{
    const double *x = terms_column(b->terms, source);
    double *column = terms_column(b->terms, b->terms->count);
    column[0] = x[0];
    for (size_t t = 1; t < b->terms->rows; t++)
        column[t] = column[t - 1] + (x[t - 1] - column[t - 1]) / memory;
    keep_next(b);
}

/* The term times the series' usual value at each place in the season. */
static void add_seasonal(const struct builder *b, int source, int period)
{
    const double *x = terms_column(b->terms, source), *y = b->problem->y;
    const double mean = mean_of_present(y, b->problem->length);
    double *column = terms_column(b->terms, b->terms->count);
    for (int start = 0; start < period; start++) {
        double sum = 0, count = 0;
        for (int t = start; t < b->problem->length; t += period) {
            sum += isnan(y[t]) ? 0 : y[t] - mean;
            count += !isnan(y[t]);
        }
        for (size_t t = (size_t)start; t < b->terms->rows; t += (size_t)period)
            column[t] = x[t] * sum / fmax(count, 1);
    }
    keep_next(b);
}

bool terms_make(const struct problem *problem, struct terms *terms)
{
    const int given = problem->regressor_count, n = problem->length;
    const int most = int_min(given + count_present(problem->y, n) / VALUES_A_TERM, TERMS_MOST);
    *terms = (struct terms){.rows = (size_t)n + (size_t)problem->horizon};
    terms->columns = malloc(((size_t)most + 2) * terms->rows * sizeof(double));
    if (!terms->columns)
        return false;
    const struct builder b = {problem, terms, most, terms_column(terms, most + 1)};
    for (int j = 0; j < given; j++) {
        memcpy(terms_column(terms, terms->count), problem->regressors[j],
               terms->rows * sizeof(double));
        keep_next(&b);
    }
    const int plain = terms->count;
    for (int j = 0; j < plain; j++)
        add_bends(&b, j);
    const double memories[DELAYS] = {int_max(problem->seasons[0] / 8, 1), problem->seasons[0]};
    for (int i = 0; i < (problem->season_count > 1 ? DELAYS : 1); i++)
        for (int j = 0; j < plain; j++) {
            const int delayed = terms->count;
            add_delay(&b, j, memories[i]);
            if (terms->count > delayed && problem->season_count > 1)
                add_bends(&b, delayed);
        }
    const int steady = terms->count;
    for (int i = 0; i < problem->season_count && problem->seasons[i] <= n / 4; i++)
        for (int j = 0; j < steady; j++)
            add_seasonal(&b, j, problem->seasons[i]);
    return true;
}
