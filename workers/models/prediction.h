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

/* How the values lie about their forecasts. Zeros mean a normal distribution. */
struct prediction_shape {
    double degrees; /* of freedom, for the heavier tails of Student's t; above 2 */
    double skew;    /* the distribution is symmetric after the Box-Cox power of 1 - skew */
    /* If `size` is positive, a value is either zero or lognormal with this mean, and the spread is
     * the standard deviation of its logarithm. */
    double size;
    double step; /* if positive, every value is a multiple of it */
};

struct prediction {
    double *mean, *spread; /* the caller's [horizon]; the spread is on the scale of the errors */
    struct prediction_shape shape;
    char text[MODEL_TEXT_SIZE]; /* what was fitted, such as "ETS(M,Ad,M)" */
    const char *warning;        /* static text that the user must see, or NULL */
};

/* Fits a model and fills in a prediction, whose other members start as zeros. */
typedef bool predictor(const struct problem *problem, struct prediction *prediction,
                       struct error *error);

/* Adds to the text, as far as there is room. */
void prediction_describe(struct prediction *prediction, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the central interval of this level, in percent, for each of `horizon` steps. */
void prediction_interval(const struct prediction *prediction, int horizon, double level,
                         double *lower, double *upper);

#endif
