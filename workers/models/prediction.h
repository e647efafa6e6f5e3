/* What a model is asked, and what it answers: a distribution for each of the next values. */
#ifndef MODELS_PREDICTION_H
#define MODELS_PREDICTION_H

#include "base/error.h"
#include "models/numeric/vector_path.h"

enum { MODEL_MAX_SEASONS = 4, MODEL_MAX_REGRESSORS = 64, MODEL_TEXT_SIZE = 256 };

struct problem {
    const double *y; /* [length]; NaN is a gap, but the first and last values are present */
    int length, horizon;
    int seasons[MODEL_MAX_SEASONS]; /* rising; the first is 1 if there are none */
    int season_count;
    /* [length + horizon] each. They vary, and have gaps only where y has. */
    const double *const *regressors;
    int regressor_count;
    enum vector_path widest_path;
};

enum prediction_shape {
    PREDICTION_NORMAL,
};

struct prediction {
    double *mean, *spread; /* the caller's [horizon]; the spread is a standard deviation */
    enum prediction_shape shape;
    char text[MODEL_TEXT_SIZE]; /* what was fitted, such as "ETS(M,Ad,M)" */
};

/* Fits a model and fills in a prediction, whose other members start as zeros. */
typedef bool predictor(const struct problem *problem, struct prediction *prediction,
                       struct error *error);

/* Writes the central interval of this level, in percent, for each of `horizon` steps. */
void prediction_interval(const struct prediction *prediction, int horizon, double level,
                         double *lower, double *upper);

#endif
