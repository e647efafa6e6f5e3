#include "models/arima/arima_predict.h"

#include "models/arima/arima.h"

_Static_assert((int)MODEL_MAX_REGRESSORS <= ARIMA_MAX_REGRESSORS, "ARIMA takes every regressor");

bool arima_predict(const struct problem *problem, struct prediction *prediction,
                   struct error *error)
{
    const arima_data data = {
        .y = problem->y,
        .length = (size_t)problem->length,
        .period = problem->seasons[0],
        .regressors = problem->regressors,
        .regressor_count = problem->regressor_count,
        .widest_path = problem->widest_path,
    };
    arima_model *model = arima_fit(&data, error->text);
    if (!model)
        return false;
    arima_name(&model->order, prediction->text);
    prediction->warning = model->warning;
    const bool ok = arima_forecast(model, problem->regressors, (size_t)problem->horizon,
                                   prediction->mean, prediction->spread);
    arima_free(model);
    return ok || error_memory(error);
}
