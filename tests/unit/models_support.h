/* Runs a model by its name. */
#ifndef TESTS_MODELS_SUPPORT_H
#define TESTS_MODELS_SUPPORT_H

#include "arima_support.h"

#include "models/model.h"

#include <string.h>

enum { HORIZON = 12, LONGEST = 1000 };

struct forecast {
    double mean[HORIZON], lo80[HORIZON], hi80[HORIZON], lo95[HORIZON], hi95[HORIZON];
    char text[MODEL_TEXT_SIZE];
};

static inline struct model_input input_of(const double *y, int length, int season)
{
    static const double levels[] = {80, 95};
    return (struct model_input){
        .values = y,
        .length = (size_t)length,
        .horizon = HORIZON,
        .seasons = {season},
        .season_count = 1,
        .levels = levels,
        .level_count = 2,
    };
}

static inline struct forecast run(const char *name, const struct model_input *input)
{
    double columns[5 * HORIZON];
    struct model_output output = {.columns = columns};
    struct error error;
    if (!model_run(model_find(name), input, &output, &error))
        fail_msg("%s on %zu values: %s", name, input->length, error.text);
    struct forecast forecast;
    memcpy(&forecast, columns, sizeof columns);
    memcpy(forecast.text, output.text, sizeof forecast.text);
    return forecast;
}

#endif
