/* Forecast models. A model is one table, and models.c lists them. They need only libc and libm,
 * keep no state between calls, and give the same bits on every processor. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum { MODEL_MAX_SEASONS = 4, MODEL_MAX_REGRESSORS = 64, MODEL_TEXT_SIZE = 256 };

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
    /* The numbers of values in each cycle, shortest first. A model of one season takes the first.
     */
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
};

struct model_output {
    /* The caller's [(1 + 2 * level_count) * horizon]: a column of point forecasts, then each
     * level's column of lower bounds and its column of upper bounds. */
    double *columns;
    char text[MODEL_TEXT_SIZE]; /* what was fitted, such as "ETS(M,Ad,M)" */
};

/* The head of each model's own structure, which is one block for free(). */
struct model_fit {
    char text[MODEL_TEXT_SIZE];
};

/* model_run() checks the input, and applies the transformation and the limit around these. */
struct model {
    const char *name;
    bool takes_regressors;
    /* Returns NULL with the reason. */
    struct model_fit *(*fit)(const struct model_input *input, struct error *error);
    /* Fills the columns of a model_output. Returns false only if memory runs out. */
    bool (*forecast)(const struct model_fit *fit, const struct model_input *input, double *columns);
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
