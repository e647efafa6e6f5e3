/* The list of models. */
#include "models/model.h"

#include "models/arima/arima_predict.h"
#include "models/auto/auto.h"
#include "models/intermittent/intermittent.h"
#include "models/mstl/mstl.h"
#include "models/naive/naive.h"
#include "models/smoothing/smoothing.h"
#include "models/theta/theta.h"

#include <string.h>

static const struct model models[] = {
    {"auto", auto_predict, .takes_regressors = true, .keeps_sign = true},
    {"arima", arima_predict, .takes_regressors = true, .takes_raw_series = true},
    {.name = "smoothing", .predict = smoothing_predict},
    {.name = "theta", .predict = theta_predict},
    {.name = "mstl", .predict = mstl_predict},
    {"intermittent", intermittent_predict, .keeps_sign = true},
    {.name = "snaive", .predict = seasonal_naive_predict},
    {.name = "naive", .predict = naive_predict},
};

const struct model *model_at(size_t index)
{
    return index < sizeof models / sizeof *models ? &models[index] : NULL;
}

const struct model *model_find(const char *name)
{
    size_t i = 0;
    while (model_at(i) && strcmp(model_at(i)->name, name) != 0)
        i++;
    return model_at(i);
}
