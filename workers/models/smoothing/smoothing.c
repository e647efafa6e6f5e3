#include "models/smoothing/smoothing.h"

#include "models/numeric/elementary.h"
#include "models/smoothing/family.h"
#include "models/smoothing/forecast.h"

#include <stdlib.h>

#define AVERAGED_MARGIN 8.0 /* in AICc; beyond it, a model's weight is under 2% of the best's */

bool smoothing_predict(const struct problem *problem, struct prediction *prediction,
                       struct error *error)
{
    struct ets_family family;
    if (!ets_fit_family(problem, (struct ets_search){.thorough = true}, &family) ||
        !ets_forecast(problem, &family.fits[family.best], prediction->mean, prediction->spread))
        return error_memory(error);
    ets_name(&family.fits[family.best].form, prediction->text);
    return true;
}

bool smoothing_average_predict(const struct problem *problem, struct prediction *prediction,
                               struct error *error)
{
    const int horizon = problem->horizon;
    struct ets_family family;
    double *mean = malloc(2 * ((size_t)horizon + 1) * sizeof *mean), total = 0;
    bool ok =
        mean && ets_fit_family(problem, (struct ets_search){.margin = AVERAGED_MARGIN}, &family);
    for (int h = 0; h < horizon; h++)
        prediction->mean[h] = prediction->spread[h] = 0;
    for (int i = 0; ok && i < family.count; i++) {
        const double excess = family.fits[i].aicc - family.fits[family.best].aicc;
        if (!(excess < AVERAGED_MARGIN))
            continue;
        double *spread = mean + horizon;
        ok = ets_forecast(problem, &family.fits[i], mean, spread);
        const double weight = portable_exp(-excess / 2) - portable_exp(-AVERAGED_MARGIN / 2);
        total += weight;
        for (int h = 0; ok && h < horizon; h++) {
            prediction->mean[h] += weight / total * (mean[h] - prediction->mean[h]);
            prediction->spread[h] += weight / total * (spread[h] - prediction->spread[h]);
        }
    }
    free(mean);
    if (!ok)
        return error_memory(error);
    ets_name(&family.fits[family.best].form, prediction->text);
    return true;
}
