/* What is done around every model: the checks, the transformation, the unit and the limit. */
#include "models/model.h"

#include "models/numeric/box_cox.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 100000000 };

/* The input as a model gets it, and what is needed to undo the changes. */
struct prepared {
    struct problem problem;
    const double *regressors[MODEL_MAX_REGRESSORS];
    double lambda;
    int unit_exponent; /* the values were divided by this power of two, which loses nothing */
    int late;          /* gaps at the end, which became the first steps of the horizon */
};

static bool check_regressor(const struct model_regressor *regressor,
                            const struct model_input *input, struct error *error)
{
    for (size_t t = 0; t < input->length + input->horizon; t++) {
        if (isinf(regressor->values[t]))
            return error_set(error, "value %zu of the regressor %s is infinite", t + 1,
                             regressor->name);
        if (t >= input->length && isnan(regressor->values[t]))
            return error_set(error, "the regressor %s has no value for step %zu of the forecast",
                             regressor->name, t - input->length + 1);
    }
    if (input->length && !count_present(regressor->values, (int)input->length))
        return error_set(error, "the regressor %s has no past values", regressor->name);
    return true;
}

static bool check(const struct model *model, const struct model_input *input, struct error *error)
{
    if (input->length == 0)
        return error_set(error, "there are no values");
    if (input->length > MAX_LENGTH || input->horizon > MAX_LENGTH)
        return error_set(error, "there are more than %d values", MAX_LENGTH);
    if (input->regressor_count && !model->takes_regressors)
        return error_set(error, "the model %s takes no regressors", model->name);
    if (input->regressor_count > MODEL_MAX_REGRESSORS)
        return error_set(error, "there are more than %d regressors", MODEL_MAX_REGRESSORS);
    for (size_t t = 0; t < input->length; t++)
        if (isinf(input->values[t]))
            return error_set(error, "value %zu is infinite", t + 1);
    for (size_t j = 0; j < input->regressor_count; j++)
        if (!check_regressor(&input->regressors[j], input, error))
            return false;
    return true;
}

/* Keeps the regressors that vary where y is present, and opens a gap in y where one has a gap. */
static void take_regressors(const struct model_input *input, double *y, double *work,
                            struct prepared *prepared)
{
    const int n = (int)input->length;
    for (size_t j = 0; j < input->regressor_count; j++)
        for (int t = 0; t < n; t++)
            y[t] = isnan(input->regressors[j].values[t]) ? NAN : y[t];
    for (size_t j = 0; j < input->regressor_count; j++) {
        const double *x = input->regressors[j].values;
        for (int t = 0; t < n; t++)
            work[t] = isnan(y[t]) ? NAN : x[t];
        if (values_vary(work, n))
            prepared->regressors[prepared->problem.regressor_count++] = x;
    }
}

static void trim_and_rescale(double *y, struct prepared *prepared)
{
    struct problem *problem = &prepared->problem;
    frexp(largest_magnitude(y, problem->length), &prepared->unit_exponent);
    for (int t = 0; t < problem->length; t++)
        y[t] = ldexp(y[t], -prepared->unit_exponent);
    for (; isnan(y[problem->length - 1]); problem->length--)
        prepared->late++;
    problem->horizon += prepared->late;
    for (; isnan(*problem->y); problem->y++, problem->length--)
        for (int j = 0; j < problem->regressor_count; j++)
            prepared->regressors[j]++;
}

/* `y` has room for the values twice. */
static bool prepare(const struct model *model, const struct model_input *input, double *y,
                    struct prepared *prepared, struct error *error)
{
    const int n = (int)input->length;
    struct problem *problem = &prepared->problem;
    *prepared = (struct prepared){
        .problem = {.y = memcpy(y, input->values, input->length * sizeof *y),
                    .length = n,
                    .horizon = (int)input->horizon,
                    .seasons = {1},
                    .regressors = prepared->regressors,
                    .widest_path = input->widest_path},
        .lambda = input->lambda,
    };
    for (size_t i = 0; i < input->season_count; i++)
        if (input->seasons[i] > problem->seasons[int_max(problem->season_count - 1, 0)])
            problem->seasons[problem->season_count++] = input->seasons[i];
    if (input->transform == MODEL_CHOSEN_LAMBDA)
        prepared->lambda = box_cox_choose(y, n, problem->seasons[0]);
    if (input->transform != MODEL_UNTRANSFORMED && !box_cox_series(y, n, prepared->lambda, error))
        return false;
    take_regressors(input, y, y + n, prepared);
    if (!count_present(y, n))
        return error_set(error, "every value is missing");
    if (!model->takes_raw_series)
        trim_and_rescale(y, prepared);
    return true;
}

static double lower_limit(const struct model *model, const struct model_input *input)
{
    const double given = input->limited ? input->minimum : -INFINITY;
    const bool never_negative = least_of_present(input->values, (int)input->length) >= 0;
    return model->keeps_sign && never_negative ? fmax(given, 0) : given;
}

/* A bound of 1,093 steps of 0.1 is to be 109.3, not 109.30000000000001. */
static double without_rounding_error(double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.14g", value);
    return strtod(digits, NULL);
}

static bool write_columns(const struct model_input *input, const struct prepared *prepared,
                          struct prediction *prediction, double limit, double *columns,
                          struct error *error)
{
    const size_t horizon = input->horizon;
    prediction->mean += prepared->late;
    prediction->spread += prepared->late;
    memcpy(columns, prediction->mean, horizon * sizeof *columns);
    for (size_t i = 0; i < input->level_count; i++) {
        double *lower = columns + (1 + 2 * i) * horizon;
        prediction_interval(prediction, (int)horizon, input->levels[i], lower, lower + horizon);
    }
    for (size_t i = 0; i < (1 + 2 * input->level_count) * horizon; i++) {
        double value = ldexp(columns[i], prepared->unit_exponent);
        if (input->transform != MODEL_UNTRANSFORMED)
            value = box_cox_inverse(value, prepared->lambda);
        if (i >= horizon && prediction->shape.step > 0)
            value = without_rounding_error(value);
        if (i < horizon && !isfinite(value))
            return error_set(error, "the forecast of step %zu is not finite", i + 1);
        columns[i] = value < limit ? limit : value;
    }
    return true;
}

bool model_run(const struct model *model, const struct model_input *input,
               struct model_output *output, struct error *error)
{
    if (!check(model, input, error))
        return false;
    const size_t n = input->length, steps = n + input->horizon;
    double *block = malloc(2 * (n + steps) * sizeof *block);
    if (!block)
        return error_memory(error);
    struct prepared prepared;
    struct prediction prediction = {.mean = block + 2 * n, .spread = block + 2 * n + steps};
    const bool ok = prepare(model, input, block, &prepared, error) &&
                    model->predict(&prepared.problem, &prediction, error) &&
                    write_columns(input, &prepared, &prediction, lower_limit(model, input),
                                  output->columns, error);
    memcpy(output->text, prediction.text, sizeof output->text);
    output->warning = prediction.warning;
    free(block);
    return ok;
}
