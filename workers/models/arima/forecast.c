/* With Z and T the state-space form's observation row and transition, the value h steps ahead is
 * Z T^h times the last state, plus later shocks. Only that row is carried forward. */
#include "models/arima/arima.h"

#include "models/arima/order.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* row = row T. The newest past value is itself the observation: Z times the state. */
static void advance(const arima_state *state, double *row)
{
    double *past = row + state->arma;
    const double newest = state->lags ? past[0] : 0;
    const double head = dot_product(row, state->phi, state->arma) + newest;
    memmove(row + 1, row, (size_t)(state->arma - 1) * sizeof *row);
    row[0] = head;
    for (int j = 0; j < state->lags; j++)
        past[j] = (j + 1 < state->lags ? past[j + 1] : 0) + newest * state->delta[j];
}

static double constant_at(const arima_model *model, size_t time)
{
    if (!model->order.constant)
        return 0;
    const double constant = model->coefficients[arima_arma_count(&model->order)];
    return model->state.lags ? constant * (double)time : constant;
}

bool arima_forecast(const arima_model *model, const double *const *regressors, size_t horizon,
                    double *mean, double *standard_error)
{
    const arima_state *state = &model->state;
    const int size = state->arma + state->lags;
    double *row = calloc((size_t)size, sizeof *row);
    if (!row)
        return false;
    row[0] = 1;
    memcpy(row + state->arma, state->delta, (size_t)state->lags * sizeof *row);
    const double *slopes = model->coefficients + model->coefficient_count - model->order.regressors;
    double shocks = 0;
    for (size_t h = 0; h < horizon; h++) {
        const double weight = dot_product(row, state->theta, state->arma);
        shocks += weight * weight;
        advance(state, row);
        double variance = shocks;
        for (int i = 0; i < size; i++)
            if (row[i] != 0 && state->covariance[i * size + i] != 0)
                variance += row[i] * dot_product(row, &state->covariance[i * size], size);
        mean[h] = dot_product(row, state->mean, size) + constant_at(model, model->length + h + 1);
        for (int j = 0; j < model->order.regressors; j++)
            mean[h] += slopes[j] * regressors[j][model->length + h];
        standard_error[h] = sqrt(variance * model->sigma2);
    }
    free(row);
    return true;
}
