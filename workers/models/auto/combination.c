#include "models/auto/combination.h"

#include "models/auto/adjustment.h"
#include "models/auto/members.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The distribution of the errors. These gave the best interval scores on half of the M3 series. */
#define DEGREES 5
#define SCALE 0.79        /* of Student's t, over the members' spread */
#define SHORT_LENGTH 10.0 /* a fit to this many values understates the variance by half */
#define SKEW 0.3          /* of a positive series */

#define MEAN_SIZE 0.95 /* the mean absolute value of that t */
#define MOST_RATIO 3.0

enum {
    VALUES_AN_ORIGIN = 48,
    MOST_ORIGINS = 4,
    MOST_TESTED_STEPS = 28,
    PRIOR_ORIGINS = 3, /* the members' own spread counts as this many origins */
};

/* The members' disagreement counts as further error. */
static void combine_step(const struct prediction *members, int present, int h,
                         struct prediction *prediction)
{
    double means[MEMBER_COUNT], spreads[MEMBER_COUNT];
    int count = 0;
    for (int i = 0; i < MEMBER_COUNT; i++)
        if (isfinite(members[i].mean[h]) && isfinite(members[i].spread[h])) {
            means[count] = members[i].mean[h];
            spreads[count++] = members[i].spread[h];
        }
    const double spread = mean_of_present(spreads, count);
    prediction->mean[h] =
        count ? (median_of(means, count) + mean_of_present(means, count)) / 2 : NAN;
    prediction->spread[h] = SCALE * sqrt(spread * spread * (1 + SHORT_LENGTH / present) +
                                         squares_of_present(means, count) / count);
}

static bool combine(const struct problem *problem, bool with_arima, struct prediction *prediction,
                    struct error *error)
{
    const size_t horizon = (size_t)problem->horizon;
    double *block = malloc((2 * MEMBER_COUNT * horizon + 1) * sizeof *block);
    if (!block)
        return error_memory(error);
    struct prediction members[MEMBER_COUNT];
    for (size_t i = 0; i < MEMBER_COUNT; i++)
        members[i] = (struct prediction){.mean = block + 2 * i * horizon,
                                         .spread = block + (2 * i + 1) * horizon};
    const int present = count_present(problem->y, problem->length);
    const bool ok = members_predict(problem, with_arima, members, error);
    for (int h = 0; ok && h < problem->horizon; h++)
        combine_step(members, present, h, prediction);
    prediction->shape.degrees = DEGREES;
    prediction->shape.skew = suits_logarithms(problem->y, problem->length) ? SKEW : 0;
    for (int i = 0; ok && i < MEMBER_COUNT; i++) {
        if (members[i].text[0])
            prediction_describe(prediction, prediction->text[0] ? " + %s" : "%s", members[i].text);
        if (members[i].warning)
            prediction->warning = members[i].warning;
    }
    free(block);
    return ok;
}

/* Forecasts `steps` values from the time `origin`, and writes the ratio of the errors to those that
 * the spreads led one to expect: 1 if there is nothing to compare. ARIMA would triple the cost. */
static bool test_origin(const struct problem *problem, int origin, int steps, double *ratio,
                        struct error *error)
{
    struct problem past = *problem;
    past.length = first_of_last(problem->y, origin, 1) + 1;
    past.horizon = steps;
    *ratio = 1;
    if (count_present(past.y, past.length) < VALUES_AN_ORIGIN / 2 ||
        !values_vary(past.y, past.length))
        return true;
    double mean[MOST_TESTED_STEPS], spread[MOST_TESTED_STEPS], sizes[MOST_TESTED_STEPS];
    if (!combine(&past, false, &(struct prediction){.mean = mean, .spread = spread}, error))
        return false;
    for (int h = 0; h < steps; h++)
        sizes[h] = fabs(problem->y[past.length + h] - mean[h]) / spread[h];
    if (count_present(sizes, steps))
        *ratio = fmin(mean_of_present(sizes, steps) / MEAN_SIZE, MOST_RATIO);
    return true;
}

bool combination_predict(const struct problem *problem, struct prediction *prediction,
                         struct error *error)
{
    const int origins = int_min(problem->length / VALUES_AN_ORIGIN, MOST_ORIGINS);
    const int steps = int_min(problem->length / 8, MOST_TESTED_STEPS);
    double ratios = PRIOR_ORIGINS;
    for (int i = 1; i <= origins; i++) {
        double ratio;
        if (!test_origin(problem, problem->length - i * steps, steps, &ratio, error))
            return false;
        ratios += ratio;
    }
    if (!combine(problem, true, prediction, error))
        return false;
    members_describe_seasons(problem, prediction);
    for (int h = 0; h < problem->horizon; h++)
        prediction->spread[h] *= ratios / (PRIOR_ORIGINS + origins);
    return true;
}
