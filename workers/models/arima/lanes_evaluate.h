/* A kernel's entry point. Each kernel_*.c includes this once, for its own vector width. */
#ifndef ARIMA_LANES_EVALUATE_H
#define ARIMA_LANES_EVALUATE_H

#include "models/arima/lanes_css.h"
#include "models/arima/lanes_exact.h"
#include "models/arima/lanes_filter.h"

LANES_FUNCTION void evaluate(const struct objective *kernel, const struct point_batch *batch,
                             int count)
{
    const arima_objective *objective = (const arima_objective *)kernel;
    for (int first = 0; first < count; first += LANES) {
        lanes value;
        factors m;
        filter f;
        read_factors(objective, batch, first, &m);
        if (objective->criterion == ARIMA_CSS)
            value = css_objective(objective, &m);
        else if (arima_series_needs_filter(objective->series))
            value = filtered_objective(objective, &m, &f, NULL);
        else
            value = exact_objective(objective, &m);
        store(batch->values + first, value);
    }
}

#endif
