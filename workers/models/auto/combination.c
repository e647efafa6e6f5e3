#include "models/auto/combination.h"

#include "models/auto/adjustment.h"
#include "models/auto/members.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void combine_step(const struct prediction *members, int h, struct prediction *prediction)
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
    prediction->spread[h] = sqrt(spread * spread + squares_of_present(means, count) / count);
}

bool combination_predict(const struct problem *problem, struct prediction *prediction,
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
    const bool ok = members_predict(problem, members, error);
    for (int h = 0; ok && h < problem->horizon; h++)
        combine_step(members, h, prediction);
    prediction->shape.degrees = 6;
    for (int i = 0; ok && i < MEMBER_COUNT; i++)
        if (members[i].text[0])
            prediction_describe(prediction, prediction->text[0] ? " + %s" : "%s", members[i].text);
    free(block);
    return ok;
}
