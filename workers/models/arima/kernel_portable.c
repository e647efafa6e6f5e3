/* The kernel that every processor runs, and the work that needs only one lane. */
#include "models/arima/kernel.h"

#define LANES 2
#include "models/arima/lanes_evaluate.h"

const struct objective arima_kernel_portable = {LANES, evaluate};

static void export_state(const filter *f, const arima_state *state)
{
    const int r = f->size, size = r + state->lags;
    const int last = f->series->length - 1;
    for (int i = 0; i < r; i++) {
        state->phi[i] = f->phi[i][0];
        state->theta[i] = f->theta[i][0];
        state->mean[i] = f->mean[i][0];
        for (int j = i; j < r; j++)
            state->covariance[i * size + j] = state->covariance[j * size + i] =
                arma_row(f, i)[j][0];
    }
    for (int j = 0; j < state->lags; j++) {
        state->delta[j] = f->series->delta[j];
        state->mean[r + j] = f->level[last - 1 - j][0];
    }
    for (int u = 0; u < f->unknowns; u++) {
        const int at = r + last - 1 - f->time[u];
        for (int i = 0; i < r; i++)
            state->covariance[at * size + i] = state->covariance[i * size + at] =
                cross_row(f, u)[i][0];
        for (int v = 0; v < f->unknowns; v++)
            state->covariance[at * size + r + last - 1 - f->time[v]] = unknown_row(f, u)[v][0];
    }
}

double arima_filter(const arima_objective *objective, const double *point, arima_model *model)
{
    const arima_series *series = objective->series;
    const int count = arima_arma_count(&objective->order);
    const struct point_batch batch = {point, batch_zeros, batch_zeros, batch_zeros, 0, NULL};
    factors m = {0};
    read_factors(objective, &batch, 0, &m);
    for (int i = 0; i < count; i++)
        model->coefficients[i] = m.coefficients[i][0];
    if (m.regression)
        arima_regression_coefficients(m.regression, point + count, model->coefficients + count);
    else if (objective->order.constant)
        model->coefficients[count] = m.mean[0] * arima_series_constant_scale(series);

    filter f;
    const lanes value = filtered_objective(objective, &m, &f, model->residuals + series->skipped);
    export_state(&f, &model->state);
    return value[0];
}
