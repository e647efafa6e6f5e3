#include "models/intermittent/intermittent.h"

#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LEAST_SHARE_OF_ZEROS 0.25
#define USUAL_SIZE_VARIANCE 0.25 /* of the logarithm; it counts as one demand */

/* The weight of a value against that of the next. */
static const double discounts[] = {0.99, 0.95, 0.9, 0.85, 0.8};

enum {
    SPEEDS = sizeof discounts / sizeof *discounts,
    LEADING_ZEROS = 12,  /* earlier ones are taken to be from before the item was on offer */
    DOUBTED_DEMANDS = 2, /* an item that has sold only a few times tends to sell less afterwards */
};

/* The demand from shortly before its first value above zero. */
struct demand {
    const double *y;
    double *exposure; /* [length + horizon] */
    int length, horizon;
    int first; /* the first value above zero */
};

static int first_demand(const struct problem *problem)
{
    int first = 0;
    while (first < problem->length && !(problem->y[first] > 0))
        first++;
    return first;
}

bool is_intermittent(const struct problem *problem)
{
    const int first = first_demand(problem), n = problem->length;
    const int period = (n - first) / 2 >= problem->seasons[0] ? problem->seasons[0] : 1;
    int zeros = 0, demands = 0;
    for (int start = first; start < first + period; start++) {
        int zeros_here = 0, demands_here = 0;
        for (int t = start; t < n; t += period) {
            zeros_here += problem->y[t] == 0;
            demands_here += problem->y[t] > 0;
        }
        zeros += demands_here ? zeros_here : 0;
        demands += demands_here;
    }
    return least_of_present(problem->y, n) == 0 &&
           zeros >= LEAST_SHARE_OF_ZEROS * (zeros + demands);
}

/* Multiplies the exposure by each position's share of the demand, shrunk by the part of their
 * variance that is noise. Returns whether anything was left. */
static bool add_season(const struct demand *demand, int period, double *index)
{
    const double *y = demand->y;
    const int n = demand->length, present = count_present(y, n);
    if (present / 2 < period)
        return false;
    double total = 0, exposed = 0, between = 0, within = 0;
    for (int t = 0; t < n; t++) {
        total += isnan(y[t]) ? 0 : y[t];
        exposed += isnan(y[t]) ? 0 : demand->exposure[t];
    }
    const double rate = total / exposed;
    for (int i = 0; i < period; i++) {
        double sum = 0, expected = 0;
        for (int t = i; t < n; t += period) {
            sum += isnan(y[t]) ? 0 : y[t];
            expected += isnan(y[t]) ? 0 : rate * demand->exposure[t];
        }
        index[i] = expected > 0 ? sum / expected : 1;
        for (int t = i; t < n; t += period) {
            const double plain = rate * demand->exposure[t], miss = y[t] - plain * index[i];
            within += isnan(miss) ? 0 : miss * miss;
            between += isnan(miss) ? 0 : plain * plain * (index[i] - 1) * (index[i] - 1);
        }
    }
    const double noise = within / (present - period) * (period - 1);
    /* Without a season, their ratio is about 1, and this is four standard deviations more. */
    if (between <= noise * (1 + 4 * sqrt(2.0 / (period - 1))))
        return false;
    for (int t = 0; t < n + demand->horizon; t++)
        demand->exposure[t] *= 1 + (1 - noise / between) * (index[t % period] - 1);
    return true;
}

/* What one speed of smoothing ends with. */
struct smoothed {
    double rate, size;
    double deviance; /* Poisson's, but for a constant */
};

static struct smoothed smooth(const struct demand *demand, double discount, double mean_rate)
{
    double total = mean_rate, exposed = 1, sizes = 0, count = 0, deviance = 0;
    for (int t = 0; t < demand->length; t++) {
        const double y = demand->y[t], exposure = demand->exposure[t];
        if (isnan(y))
            continue;
        const double rate = total / exposed + 0.01 * mean_rate;
        deviance += t > demand->first ? 2 * (rate * exposure - y * portable_log(rate)) : 0;
        total = discount * total + y;
        exposed = discount * exposed + exposure;
        if (y > 0) {
            sizes = discount * sizes + y;
            count = discount * count + 1;
        }
    }
    return (struct smoothed){total / exposed, sizes / count, deviance};
}

static double count_demands(const struct demand *demand)
{
    int count = 0;
    for (int t = 0; t < demand->length; t++)
        count += demand->y[t] > 0;
    return count;
}

static double size_spread(const struct demand *demand)
{
    double count = 0, mean = 0, squares = USUAL_SIZE_VARIANCE;
    for (int t = 0; t < demand->length; t++)
        if (demand->y[t] > 0) {
            const double size = portable_log(demand->y[t]), change = size - mean;
            mean += change / ++count;
            squares += change * (size - mean);
        }
    return sqrt(squares / count * (1 + 1 / count));
}

static void forecast(const struct demand *demand, struct prediction *prediction)
{
    const int n = demand->length;
    const double mean = mean_of_present(demand->y, n);
    const double dispersion =
        fmax(squares_of_present(demand->y, n) / count_present(demand->y, n) / mean, 1e-6 * mean);
    struct smoothed fits[SPEEDS];
    double least = INFINITY, total = 0, rate = 0;
    for (int i = 0; i < SPEEDS; i++) {
        fits[i] = smooth(demand, discounts[i], mean);
        least = fmin(least, fits[i].deviance);
    }
    for (int i = 0; i < SPEEDS; i++) {
        const double weight = portable_exp((least - fits[i].deviance) / dispersion / 2);
        total += weight;
        rate += weight * fits[i].rate;
        prediction->shape.size += weight * fits[i].size;
    }
    prediction->shape.size /= total;
    const double spread = size_spread(demand), demands = count_demands(demand);
    /* The doubt fades as the zeros get fewer than those of an intermittent series. */
    const double zeros = 1 - demands / count_present(demand->y, n);
    rate *= demands / (demands + DOUBTED_DEMANDS * fmin(zeros / LEAST_SHARE_OF_ZEROS, 1));
    for (int h = 0; h < demand->horizon; h++) {
        prediction->mean[h] = rate / total * demand->exposure[n + h];
        prediction->spread[h] = spread;
    }
}

bool intermittent_predict_exposed(const struct problem *problem, const double *exposure,
                                  struct prediction *prediction, struct error *error)
{
    if (least_of_present(problem->y, problem->length) < 0)
        return error_set(error, "the model intermittent takes no negative values");
    const int first = first_demand(problem), start = int_max(first - LEADING_ZEROS, 0);
    const int n = problem->length - start;
    snprintf(prediction->text, sizeof prediction->text, "Intermittent");
    for (int h = 0; h < problem->horizon; h++)
        prediction->mean[h] = prediction->spread[h] = 0;
    if (first == problem->length)
        return true;
    const size_t room = (size_t)n + (size_t)problem->horizon;
    const struct demand demand = {problem->y + start, calloc(2 * room, sizeof(double)), n,
                                  problem->horizon, first - start};
    if (!demand.exposure)
        return error_memory(error);
    for (size_t t = 0; t < room; t++)
        demand.exposure[t] = exposure ? exposure[(size_t)start + t] : 1;
    for (int i = 0; i < problem->season_count; i++)
        if (add_season(&demand, problem->seasons[i], demand.exposure + room))
            snprintf(prediction->text, sizeof prediction->text, "Intermittent[%d]",
                     problem->seasons[i]);
    forecast(&demand, prediction);
    prediction->shape.step = common_step(demand.y, n);
    free(demand.exposure);
    return true;
}

bool intermittent_predict(const struct problem *problem, struct prediction *prediction,
                          struct error *error)
{
    return intermittent_predict_exposed(problem, NULL, prediction, error);
}
