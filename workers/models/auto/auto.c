/* Chooses the method by the kind of series, and gives it the values in a unit of their own. */
#include "models/auto/auto.h"

#include "models/auto/adjustment.h"
#include "models/auto/combination.h"
#include "models/auto/drift.h"
#include "models/auto/effects.h"
#include "models/auto/subdaily.h"
#include "models/intermittent/intermittent.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_EXPOSURE 0.05
#define LEAST_COUNT_SPREAD 0.1 /* as a share of the spread of Poisson counts */

enum { FEWEST_TO_FIT = 8, DAYS_A_WEEK = 7, SUBDAILY_WEEKS = 60 };

/* Values every hour, or every 30, 15, 10, 5 or 1 minutes. */
static const int day_lengths[] = {24, 48, 96, 144, 288, 1440};

static void add_week(struct problem *problem)
{
    for (size_t i = 0; i < sizeof day_lengths / sizeof *day_lengths; i++)
        if (problem->season_count == 1 && problem->seasons[0] == day_lengths[i])
            problem->seasons[problem->season_count++] = DAYS_A_WEEK * day_lengths[i];
}

/* A little over a year shows every kind of weather and holiday. More would only cost time. */
static void keep_last_year(struct problem *problem, const double **regressors)
{
    const int first =
        first_of_last(problem->y, problem->length,
                      int_max(SUBDAILY_WEEKS * problem->seasons[1], 4 * problem->horizon));
    for (int j = 0; j < problem->regressor_count; j++)
        regressors[j] = problem->regressors[j] + first;
    problem->regressors = regressors;
    problem->y += first;
    problem->length -= first;
}

static bool predict_without_regressors(struct problem problem, struct prediction *prediction,
                                       struct error *error)
{
    problem.regressor_count = 0;
    if (count_present(problem.y, problem.length) < FEWEST_TO_FIT ||
        !values_vary(problem.y, problem.length))
        return few_values_predict(&problem, prediction, error);
    return (is_subdaily(&problem) ? subdaily_predict : combination_predict)(&problem, prediction,
                                                                            error);
}

/* Subtracting an effect would spoil the zeros, so it scales the rate instead. */
static bool predict_demand(const struct problem *problem, const struct effects *effects,
                           struct prediction *prediction, struct error *error)
{
    const double mean = mean_of_present(problem->y, problem->length);
    for (int t = 0; effects->found && t < problem->length + problem->horizon; t++)
        effects->values[t] = fmax(1 + effects->values[t] / mean, LEAST_EXPOSURE);
    return intermittent_predict_exposed(problem, effects->found ? effects->values : NULL,
                                        prediction, error);
}

/* `y` is the problem's own copy of the values. */
static bool predict_amounts(const struct problem *problem, double *y, const struct effects *effects,
                            struct prediction *prediction, struct error *error)
{
    const int n = problem->length;
    for (int t = 0; t < n; t++)
        y[t] = effects->multiplicative ? y[t] * portable_exp(-effects->values[t])
                                       : y[t] - effects->values[t];
    if (!predict_without_regressors(*problem, prediction, error))
        return false;
    for (int h = 0; effects->found && h < problem->horizon; h++) {
        const double size = effects->multiplicative ? prediction->mean[h] : 1;
        prediction->spread[h] = sqrt(prediction->spread[h] * prediction->spread[h] +
                                     size * size * fmax(effects->variances[h], 0));
    }
    restore_effect(effects->values + n, problem->horizon, effects->multiplicative, prediction);
    return true;
}

static void restore_unit(double unit, int horizon, struct prediction *prediction)
{
    for (int h = 0; h < horizon; h++) {
        prediction->mean[h] *= unit;
        prediction->spread[h] *= prediction->shape.size > 0 ? 1 : unit;
    }
    prediction->shape.size *= unit;
}

/* What the bounds are rounded to. Values that are far steadier than counts are measurements, and
 * rounding their narrow intervals would make them cover more than they say. */
static double step_of_counts(const struct problem *problem, const struct prediction *prediction)
{
    const double step = common_step(problem->y, problem->length);
    const double poisson = sqrt(step * fabs(mean_of_present(prediction->mean, problem->horizon)));
    const double spread = mean_of_present(prediction->spread, problem->horizon);
    return prediction->shape.size > 0 || spread >= LEAST_COUNT_SPREAD * poisson ? step : 0;
}

bool auto_predict(const struct problem *given, struct prediction *prediction, struct error *error)
{
    struct problem problem = *given;
    const double *regressors[MODEL_MAX_REGRESSORS];
    add_week(&problem);
    if (is_subdaily(&problem))
        keep_last_year(&problem, regressors);
    const int n = problem.length;
    const size_t room = (size_t)n + (size_t)given->horizon;
    double *y = calloc(2 * room, sizeof *y);
    if (!y)
        return error_memory(error);
    const double largest = largest_magnitude(problem.y, n), unit = largest > 0 ? largest : 1;
    for (int t = 0; t < n; t++)
        y[t] = problem.y[t] / unit;
    problem.y = y;
    struct effects effects = {.values = y + n, .variances = y + n + room};
    const bool ok =
        (!problem.regressor_count || effects_estimate(&problem, &effects) || error_memory(error)) &&
        (is_intermittent(&problem) ? predict_demand(&problem, &effects, prediction, error)
                                   : predict_amounts(&problem, y, &effects, prediction, error));
    if (ok) {
        restore_unit(unit, problem.horizon, prediction);
        prediction->shape.step = step_of_counts(given, prediction);
        prediction_describe(prediction, "%s", effects.found ? ", with regressors" : "");
    }
    free(y);
    return ok;
}
