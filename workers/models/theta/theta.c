/* With A and B the intercept and slope of the line through the first t values, the forecast of the
 * next is
 *
 *     level + share * ((1 - alpha)^t A + (1 - (1 - alpha)^(t + 1)) / alpha B)
 *
 * where share = 1 - 1 / theta. That is linear in the share and the first level, so only alpha needs
 * a search. */
#include "models/theta/theta.h"

#include "models/numeric/brent.h"
#include "models/numeric/elementary.h"
#include "models/numeric/seasonal_index.h"
#include "models/numeric/statistics.h"
#include "models/numeric/stl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LEAST_ALPHA 0.1
#define MOST_ALPHA 0.99
#define CLASSICAL_SHARE 0.5 /* theta = 2 */
#define FADED 1e-30

enum { FIRST_SCORED = 2, PARAMETERS = 3 };

struct theta_series {
    struct curve curve;
    const double *y;     /* without its season or gaps */
    const double *given; /* with its gaps, whose errors do not count */
    int length;
};

struct theta_fit {
    double alpha, share, first_level, squares;
};

struct theta_state {
    int count;
    double level, fade; /* the level lacks fade times the first level */
    double mean, slope;
};

static double trend_term(const struct theta_state *s, double alpha)
{
    const double intercept = s->mean - s->slope * (s->count + 1) / 2;
    return s->fade * intercept + (1 - s->fade * (1 - alpha)) / alpha * s->slope;
}

static void take_value(struct theta_state *s, double alpha, double y)
{
    const double t = ++s->count;
    s->level += alpha * (y - s->level);
    s->fade = s->fade > FADED ? s->fade * (1 - alpha) : 0;
    s->slope = t > 1 ? ((t - 2) * s->slope + 6 / t * (y - s->mean)) / (t + 1) : 0;
    s->mean += (y - s->mean) / t;
}

/* Least squares of the error e on the fade f and the trend term g. */
static struct theta_fit fit_at(const struct theta_series *series, double alpha)
{
    struct theta_state state = {.fade = 1};
    double ff = 0, fg = 0, gg = 0, fe = 0, ge = 0, ee = 0;
    for (int t = 0; t < series->length; t++) {
        if ((t == 0 || t >= FIRST_SCORED) && !isnan(series->given[t])) {
            const double f = state.fade, g = trend_term(&state, alpha);
            const double e = series->y[t] - state.level - f * series->y[0];
            ff += f * f;
            fg += f * g;
            gg += g * g;
            fe += f * e;
            ge += g * e;
            ee += e * e;
        }
        take_value(&state, alpha, series->y[t]);
    }
    const double spare = gg - fg * fg / ff, pull = ge - fg * fe / ff;
    const double share = spare > 0 ? clamp(pull / spare, 0, 1) : CLASSICAL_SHARE;
    const double squares = ee - fe * fe / ff - share * (2 * pull - share * spare);
    return (struct theta_fit){alpha, share, series->y[0] + (fe - share * fg) / ff,
                              fmax(squares, 0)};
}

static double squares_at(const struct curve *curve, double alpha)
{
    return fit_at((const struct theta_series *)curve, alpha).squares;
}

/* Where the parameters can fit every error that counts, the values' own variance stands in. */
static double error_variance(const struct theta_series *series, const struct theta_fit *fit)
{
    const int present = count_present(series->given, series->length);
    return present > PARAMETERS + 1
               ? fit->squares / (present - PARAMETERS)
               : squares_of_present(series->given, series->length) / int_max(present - 1, 1);
}

static void forecast(const struct theta_series *series, int horizon, struct prediction *prediction)
{
    const int n = series->length;
    const struct theta_fit fit =
        fit_at(series, brent_minimise(&series->curve, LEAST_ALPHA, MOST_ALPHA));
    const double variance = error_variance(series, &fit);
    /* An error moves later values through the level, and a little through the line's slope. */
    const double tilt = fit.share * 6 / n / (n + 1.0);
    struct theta_state state = {.level = fit.first_level, .fade = 1};
    for (int t = 0; t < n; t++)
        take_value(&state, fit.alpha, series->y[t]);
    double effects = 1;
    for (int h = 0; h < horizon; h++) {
        prediction->mean[h] = state.level + fit.share * trend_term(&state, fit.alpha);
        prediction->spread[h] = sqrt(variance * effects);
        take_value(&state, fit.alpha, prediction->mean[h]);
        const double effect = fit.alpha + tilt * (1 / fit.alpha + h);
        effects += effect * effect;
    }
}

bool theta_predict(const struct problem *problem, struct prediction *prediction,
                   struct error *error)
{
    const int n = problem->length, m = problem->seasons[0];
    double *y = malloc(2 * (size_t)n * sizeof *y);
    if (!y || !stl_fill_gaps(problem->y, n, m, y)) {
        free(y);
        return error_memory(error);
    }
    double *index = y + n;
    const bool seasonal = m > 1 && n / 2 >= m && seasonal_by_autocorrelation(y, n, m);
    const bool multiplicative = least_of_present(y, n) > 0;
    if (seasonal)
        seasonal_indices(y, n, m, multiplicative, index);
    for (int t = 0; seasonal && t < n; t++)
        y[t] = multiplicative ? y[t] / index[t % m] : y[t] - index[t % m];
    forecast(&(struct theta_series){{squares_at}, y, problem->y, n}, problem->horizon, prediction);
    for (int h = 0; seasonal && h < problem->horizon; h++) {
        const double part = index[(n + h) % m];
        prediction->mean[h] =
            multiplicative ? prediction->mean[h] * part : prediction->mean[h] + part;
        prediction->spread[h] *= multiplicative ? part : 1;
    }
    snprintf(prediction->text, sizeof prediction->text, seasonal ? "Theta[%d]" : "Theta", m);
    free(y);
    return true;
}
