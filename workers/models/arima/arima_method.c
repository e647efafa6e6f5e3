/* ARIMA as a forecast model. */
#include "models/arima/arima.h"
#include "models/model.h"

#include <math.h>
#include <stdlib.h>

struct arima_method_fit {
    struct model_fit head;
    double moments[]; /* [horizon] means, then their standard errors */
};

/* The z for which a normal variable lies within +-z with this probability. Hosts' erfc may differ
 * in the last bit, which the bisection stops short of. */
static double quantile(double percent)
{
    double z = 0;
    for (int bit = 3; bit >= -40; bit--)
        if (erfc((z + ldexp(1, bit)) * M_SQRT1_2) >= (100 - percent) / 100)
            z += ldexp(1, bit);
    return z;
}

static struct model_fit *fit(const struct model_input *input, struct error *error)
{
    arima_model *model = arima_fit(input->values, input->length, model_season(input), error->text);
    if (!model)
        return NULL;
    struct arima_method_fit *made = malloc(sizeof *made + 2 * input->horizon * sizeof(double));
    if (made &&
        arima_forecast(model, input->horizon, made->moments, made->moments + input->horizon)) {
        arima_name(&model->order, made->head.text);
    } else {
        error_memory(error);
        free(made);
        made = NULL;
    }
    arima_free(model);
    return made ? &made->head : NULL;
}

static bool forecast(const struct model_fit *head, const struct model_input *input, double *columns)
{
    const size_t horizon = input->horizon;
    const double *mean = ((const struct arima_method_fit *)head)->moments, *spread = mean + horizon;
    for (size_t i = 0; i < horizon; i++)
        columns[i] = mean[i];
    for (size_t level = 0; level < input->level_count; level++) {
        const double z = quantile(input->levels[level]);
        double *lower = columns + (1 + 2 * level) * horizon;
        for (size_t i = 0; i < horizon; i++) {
            lower[i] = mean[i] - z * spread[i];
            lower[horizon + i] = mean[i] + z * spread[i];
        }
    }
    return true;
}

const struct model model_arima = {"arima", false, fit, forecast};
