#include "models/naive/naive.h"

#include <math.h>
#include <stdio.h>

/* The last time before t, a whole number of lags away, with a value; negative if there is none. */
static int previous_present(const struct problem *problem, int t, int lag)
{
    const int beyond = t - problem->length;
    t -= beyond > 0 ? beyond / lag * lag : 0;
    do
        t -= lag;
    while (t >= 0 && isnan(problem->y[t]));
    return t;
}

/* The variance of the change over one lag; NaN if none was seen. */
static double step_variance(const struct problem *problem, int lag)
{
    double squares = 0, count = 0;
    for (int t = lag; t < problem->length; t++) {
        const int from = isnan(problem->y[t]) ? -1 : previous_present(problem, t, lag);
        if (from < 0)
            continue;
        const double change = problem->y[t] - problem->y[from];
        squares += change * change * lag / (t - from);
        count++;
    }
    return squares / count;
}

static void walk(const struct problem *problem, int lag, struct prediction *prediction)
{
    const int last = problem->length - 1;
    const double plain = last > 0 ? step_variance(problem, 1) : 0;
    const double seasonal = step_variance(problem, lag);
    for (int h = 0; h < problem->horizon; h++) {
        const int t = last + 1 + h, from = previous_present(problem, t, lag);
        const bool known = from >= 0 && !isnan(seasonal);
        prediction->mean[h] = problem->y[from >= 0 ? from : last];
        prediction->spread[h] = sqrt(known ? seasonal * (t - from) / lag : plain * (h + 1));
    }
}

bool naive_predict(const struct problem *problem, struct prediction *prediction,
                   struct error *error)
{
    (void)error;
    walk(problem, 1, prediction);
    snprintf(prediction->text, sizeof prediction->text, "Naive");
    return true;
}

bool seasonal_naive_predict(const struct problem *problem, struct prediction *prediction,
                            struct error *error)
{
    if (!problem->season_count)
        return naive_predict(problem, prediction, error);
    walk(problem, problem->seasons[0], prediction);
    snprintf(prediction->text, sizeof prediction->text, "Seasonal naive[%d]", problem->seasons[0]);
    return true;
}
