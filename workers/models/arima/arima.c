/* The life of a fit: choose the differences, search the orders, filter with the winner. */
#include "models/arima/arima.h"

#include "models/arima/order.h"
#include "models/arima/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One block holds the model and its arrays, all zeros. */
static arima_model *model_new(const arima_series *series, const arima_order *order)
{
    const size_t length = (size_t)series->skipped + (size_t)series->length;
    const int arma = arima_state_size(order);
    const size_t size = (size_t)arma + (size_t)series->lags;
    const size_t count = (size_t)arima_coefficient_count(order);
    arima_model *model =
        calloc(1, sizeof *model + (length + count * count + size * (size + 3)) * sizeof(double));
    if (!model)
        return NULL;
    model->order = *order;
    model->coefficient_count = arima_coefficient_count(order);
    model->estimated_count = series->settled ? 0 : model->coefficient_count;
    model->flat = series->flat;
    model->length = length;
    model->used = (size_t)int_max(arima_series_used(series), 0);
    model->residuals = (double *)(model + 1);
    arima_state *state = &model->state;
    state->arma = arma;
    state->lags = series->lags;
    model->covariance = model->residuals + length;
    state->phi = model->covariance + count * count;
    state->theta = state->phi + arma;
    state->delta = state->theta + arma;
    state->mean = state->delta + series->lags;
    state->covariance = state->mean + size;
    return model;
}

static void summarise(const arima_series *series, double value, arima_model *model)
{
    const int parameters = model->estimated_count + 1, used = arima_series_used(series);
    double squares = 0;
    for (int t = 0; t < series->skipped; t++)
        model->residuals[t] = NAN;
    for (size_t t = 0; t < model->length; t++)
        if (!isnan(model->residuals[t]))
            squares += model->residuals[t] * model->residuals[t];
    model->sigma2 = series->flat ? 0 : squares / int_max(used - model->estimated_count, 1);
    /* With nothing left to explain, the objective is the logarithm of zero. */
    model->loglik = series->settled && isnan(value) ? INFINITY : arima_loglik(series, value);
    model->aic = -2 * model->loglik + 2 * parameters;
    model->aicc = model->aic + arima_small_sample_penalty(series, parameters);
    model->bic = model->aic + parameters * (portable_log(used) - 2);
}

/* A series that differencing makes constant gets that constant as its mean or drift. */
static void fix_constant(const arima_objective *base, arima_candidate *fixed)
{
    const arima_series *series = base->series;
    *fixed = (arima_candidate){.objective = *base, .converged = true};
    fixed->objective.order.constant = series->d + series->sd < 2;
    if (series->regressors)
        arima_candidate_start(fixed);
    else
        fixed->point[0] = series->flat ? series->y[0] : series->centre;
}

arima_model *arima_fit(const arima_data *data, char error[ARIMA_ERROR_SIZE])
{
    arima_series series;
    if (!arima_series_init(&series, data, error))
        return NULL;
    const arima_objective base = {
        .kernel = arima_kernel(data->widest_path),
        .series = &series,
        .order = {.d = series.d,
                  .sd = series.sd,
                  .period = data->period,
                  .regressors = series.regressors},
        .criterion = ARIMA_EXACT,
        .scratch = arima_scratch_new(&series),
    };
    const char *failure = "out of memory";
    arima_model *model = NULL;
    arima_candidate best;
    arima_matrix covariance;
    if (!base.scratch)
        goto done;
    if (series.settled) {
        fix_constant(&base, &best);
    } else if (!arima_search(&base, &best, covariance)) {
        failure = "no ARIMA model fits: too few values are present, or they are too large or "
                  "too small to square";
        goto done;
    }
    model = model_new(&series, &best.objective.order);
    if (!model)
        goto done;
    model->converged = best.converged;
    if (series.filled && !series.settled)
        model->warning = "for speed, the ARIMA model of this long series was chosen by rough fits "
                         "with its gaps filled in, so it can differ from that of auto.arima";
    for (int i = 0, n = model->estimated_count; i < n; i++)
        memcpy(model->covariance + i * n, covariance[i], (size_t)n * sizeof(double));
    summarise(&series, arima_filter(&best.objective, best.point, model), model);

done:
    if (!model)
        snprintf(error, ARIMA_ERROR_SIZE, "%s", failure);
    free(base.scratch);
    arima_series_release(&series);
    return model;
}

void arima_name(const arima_order *order, char name[ARIMA_NAME_SIZE])
{
    const char *constant = order->constant ? " with drift" : "";
    if (order->d + order->sd == 0)
        constant = order->constant ? " with non-zero mean" : " with zero mean";
    char seasonal[ARIMA_NAME_SIZE / 2] = "";
    if (order->sp + order->sd + order->sq > 0)
        snprintf(seasonal, sizeof seasonal, "(%d,%d,%d)[%d]", order->sp, order->sd, order->sq,
                 order->period);
    snprintf(name, ARIMA_NAME_SIZE, "%sARIMA(%d,%d,%d)%s%s",
             order->regressors ? "Regression with " : "", order->p, order->d, order->q, seasonal,
             order->regressors ? " errors" : constant);
}

void arima_free(arima_model *model)
{
    free(model);
}
