/* A regression by generalised least squares. The scale, the season, the model of the errors and the
 * terms are all chosen by AICc. */
#include "models/auto/effects.h"

#include "models/auto/adjustment.h"
#include "models/auto/subdaily.h"
#include "models/auto/terms.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEPENDENT 1e-8 /* a column has nothing new if only this share of its squares is left */
#define EXACT_FIT 1e-12

/* The errors' next value is expected to be `keep` times the last expectation, plus `gain` times the
 * last surprise: white noise, two autoregressions, and levels that wander ever faster. */
static const struct error_model {
    double keep, gain;
} error_models[] = {{0, 0}, {0.5, 0.5}, {0.8, 0.8}, {1, 0.05}, {1, 0.2}, {1, 0.5}, {1, 1}};

enum {
    ERROR_MODELS = sizeof error_models / sizeof *error_models,
    /* The later ones look at changes from step to step. From hour to hour, those show only a small
     * part of what a hot day does. */
    SUBDAILY_ERROR_MODELS = 4,
    MOST_COLUMNS = TERMS_MOST + 2,
};

/* The cross products of the terms, the series and its logarithm, swept on the chosen terms. */
struct regression {
    double products[MOST_COLUMNS][MOST_COLUMNS];
    bool chosen[TERMS_MOST];
    int response; /* the column that is explained */
    double aicc, variance;
};

struct search {
    const struct problem *problem;
    struct terms terms;
    int columns, rows;          /* the rows are the values present after the first */
    double *logarithms;         /* NULL if the series does not suit them */
    double *filtered;           /* [columns][length] */
    double log_sum;             /* the Jacobian that makes the two scales comparable */
    double sizes[MOST_COLUMNS]; /* each filtered column's squares, with its season */
    struct regression start, trial, best;
};

/* Writes the surprises of x, and zeros at the series' gaps. */
static void whiten(const struct problem *problem, const struct error_model *model, const double *x,
                   double *out)
{
    double expected = model->keep * x[0];
    out[0] = 0;
    for (int t = 1; t < problem->length; t++) {
        out[t] = isnan(problem->y[t]) ? 0 : x[t] - expected;
        expected = model->keep * expected + model->gain * out[t];
    }
}

static void subtract_season(const struct problem *problem, int period, double *x)
{
    for (int start = 1; start <= period; start++) {
        double sum = 0, count = 0;
        for (int t = start; t < problem->length; t += period) {
            sum += x[t];
            count += !isnan(problem->y[t]);
        }
        for (int t = start; t < problem->length; t += period)
            x[t] -= isnan(problem->y[t]) ? 0 : sum / count;
    }
}

/* In four parts, so that the additions need not wait for each other. */
static double sum_of_products(const double *a, const double *b, int n)
{
    double sums[4] = {0};
    int t = 0;
    for (; t + 4 <= n; t += 4)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            sums[i] += a[t + i] * b[t + i];
    return sums[0] + sums[1] + sums[2] + sums[3] + dot_product(a + t, b + t, n - t);
}

static void multiply_columns(struct search *s, const struct error_model *model, int period)
{
    const int n = s->problem->length, terms = s->terms.count;
    for (int i = 0; i < s->columns; i++) {
        const double *response = i == terms ? s->problem->y : s->logarithms;
        double *column = s->filtered + (size_t)i * (size_t)n;
        whiten(s->problem, model, i < terms ? terms_column(&s->terms, i) : response, column);
        s->sizes[i] = sum_of_products(column, column, n);
        subtract_season(s->problem, period, column);
        for (int j = 0; j <= i; j++)
            s->start.products[i][j] = s->start.products[j][i] =
                sum_of_products(column, s->filtered + (size_t)j * (size_t)n, n);
    }
}

/* Goodnight's (1979) sweep. Afterwards the chosen terms' rows hold their coefficients and the
 * inverse of their products, and the other rows what is left unexplained. */
static void sweep(struct regression *r, int columns, int term)
{
    double *row = r->products[term];
    const double pivot = row[term];
    row[term] = 1;
    for (int j = 0; j < columns; j++)
        row[j] /= pivot;
    for (int i = 0; i < columns; i++) {
        if (i == term)
            continue;
        const double multiple = r->products[i][term];
        r->products[i][term] = 0;
        for (int j = 0; j < columns; j++)
            r->products[i][j] -= multiple * row[j];
    }
    r->chosen[term] = true;
}

static double aicc_of(const struct search *s, int response, double squares, int parameters)
{
    const double n = s->rows, k = parameters + 1;
    if (n - k - 1 < 1)
        return INFINITY;
    return n * portable_log(fmax(squares, EXACT_FIT * n)) + 2 * k * n / (n - k - 1) +
           (response > s->terms.count ? 2 * s->log_sum : 0);
}

/* Adds the best term while one helps. A derived term is one of many tried, so it costs more. */
static void choose_terms(struct search *s, int response, int parameters)
{
    struct regression *r = &s->trial;
    *r = s->start;
    r->response = response;
    r->aicc = aicc_of(s, response, r->products[response][response], parameters);
    for (double extra = 0;; parameters++) {
        const double squares = r->products[response][response];
        r->variance = fmax(squares, 0) / int_max(s->rows - parameters, 1);
        int best = -1;
        double best_extra = 0;
        for (int j = 0; j < s->terms.count; j++) {
            const double left = r->products[j][j], cross = r->products[j][response];
            if (r->chosen[j] || !(left > DEPENDENT * s->sizes[j]))
                continue;
            const double cost =
                extra + (j < s->problem->regressor_count ? 0 : portable_log(s->rows));
            const double aicc =
                aicc_of(s, response, squares - cross * cross / left, parameters + 1) + cost;
            if (aicc < r->aicc - 1e-6) {
                r->aicc = aicc;
                best = j;
                best_extra = cost;
            }
        }
        if (best < 0)
            break;
        extra = best_extra;
        sweep(r, s->columns, best);
    }
    if (r->aicc < s->best.aicc)
        s->best = *r;
}

static void try_models(struct search *s)
{
    const struct problem *problem = s->problem;
    const int models = is_subdaily(problem) ? SUBDAILY_ERROR_MODELS : ERROR_MODELS;
    for (int i = -1; i < problem->season_count; i++) {
        const int period = i < 0 ? 1 : problem->seasons[i];
        for (int k = 0; k < models; k++) {
            if (period > s->rows * 2 / 3)
                return;
            multiply_columns(s, &error_models[k], period);
            for (int response = s->terms.count; response < s->columns; response++)
                choose_terms(s, response, period);
        }
    }
}

static void write_effects(const struct search *s, struct effects *effects)
{
    const struct regression *r = &s->best;
    const int n = s->problem->length;
    memset(effects->values, 0, s->terms.rows * sizeof(double));
    memset(effects->variances, 0, (size_t)s->problem->horizon * sizeof(double));
    effects->found = false;
    for (int i = 0; i < s->terms.count; i++) {
        if (!r->chosen[i])
            continue;
        effects->found = true;
        const double *x = terms_column(&s->terms, i);
        for (size_t t = 0; t < s->terms.rows; t++)
            effects->values[t] += r->products[i][r->response] * x[t];
        for (int j = 0; j < s->terms.count; j++)
            for (int h = 0; r->chosen[j] && h < s->problem->horizon; h++)
                effects->variances[h] +=
                    r->variance * r->products[i][j] * x[n + h] * terms_column(&s->terms, j)[n + h];
    }
    effects->multiplicative = effects->found && r->response > s->terms.count;
}

bool effects_estimate(const struct problem *problem, struct effects *effects)
{
    const size_t n = (size_t)problem->length;
    struct search *s = calloc(1, sizeof *s);
    if (!s)
        return false;
    const bool ok = terms_make(problem, &s->terms) &&
                    (s->filtered = malloc(((size_t)s->terms.count + 3) * n * sizeof(double)));
    if (ok) {
        s->problem = problem;
        s->rows = count_present(problem->y, problem->length) - 1;
        s->columns = s->terms.count + 1;
        s->best.aicc = INFINITY;
        if (suits_logarithms(problem->y, problem->length))
            s->logarithms = s->filtered + (size_t)++s->columns * n;
        for (size_t t = 0; s->logarithms && t < n; t++) {
            s->logarithms[t] = portable_log(problem->y[t]);
            s->log_sum += t && !isnan(problem->y[t]) ? s->logarithms[t] : 0;
        }
        try_models(s);
        write_effects(s, effects);
    }
    free(s->terms.columns);
    free(s->filtered);
    free(s);
    return ok;
}
