/* Forecast models. A model is one table, and models.c lists them. They need only libc and libm,
 * keep no state between calls, and give the same bits on every processor. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include <stdbool.h>
#include <stddef.h>

#include "models/prediction.h"

enum model_transform {
    MODEL_UNTRANSFORMED,
    MODEL_GIVEN_LAMBDA,  /* Box-Cox */
    MODEL_CHOSEN_LAMBDA, /* Box-Cox, with lambda chosen from the values */
};

struct model_regressor {
    const char *name;
    const double *values; /* [length + horizon]; a NaN in the past makes that time a gap */
};

/* Zeros are the defaults: no season, regressor, transformation, limit or level. */
struct model_input {
    const double *values; /* [length]; NaN is a gap */
    size_t length, horizon;
    /* The number of values in each cycle, shortest first. A model of one season takes the first. */
    int seasons[MODEL_MAX_SEASONS];
    size_t season_count;
    const struct model_regressor *regressors;
    size_t regressor_count;
    enum model_transform transform;
    double lambda;
    bool limited; /* no forecast or bound is to be below `minimum` */
    double minimum;
    const double *levels; /* of the intervals, in percent */
    size_t level_count;
    enum vector_path widest_path;
};

struct model_output {
    /* The caller's [(1 + 2 * level_count) * horizon]: a column of point forecasts, then each
     * level's column of lower bounds and its column of upper bounds. A negative lambda can make an
     * upper bound infinite. */
    double *columns;
    char text[MODEL_TEXT_SIZE]; /* what was fitted, such as "ETS(M,Ad,M)" */
    const char *warning;        /* static text that the user must see, or NULL */
};

/* model_run() checks the input, and applies the transformation and the limit around `predict`. */
struct model {
    const char *name;
    predictor *predict;
    bool takes_regressors;
    bool keeps_sign; /* it forecasts nothing below zero for a series that never was */
    /* It gets the series as given. The others get it without the gaps at its ends, and in a unit in
     * which its values can be squared. */
    bool takes_raw_series;
};

/* NULL if no model has this name. */
const struct model *model_find(const char *name);

/* The models in turn, and then NULL. */
const struct model *model_at(size_t index);

/* Fits and forecasts. An error is a lower-case phrase such as "value 7 is infinite", which the
 * caller completes with the series' name. */
bool model_run(const struct model *model, const struct model_input *input,
               struct model_output *output, struct error *error);

static inline int model_season(const struct model_input *input)
{
    return input->season_count ? input->seasons[0] : 1;
}

#endif
