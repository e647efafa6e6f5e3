#include "jobs/forecast/series/accuracy.h"

#include <math.h>

struct mean {
    double sum;
    size_t count;
};

static void mean_add(struct mean *mean, double number)
{
    if (isnan(number))
        return;
    mean->sum += number;
    mean->count++;
}

static double ratio(double above, double below)
{
    return isfinite(above / below) ? above / below : value_na();
}

static double mean_of(struct mean mean)
{
    return ratio(mean.sum, (double)mean.count);
}

/* The last value of the same season, or failing that the last of all. */
static double naive(const struct series *series, size_t origin, size_t ahead)
{
    const size_t season = (size_t)series->seasons[0];
    for (size_t back = season - ahead % season; back <= origin; back += season)
        if (!isnan(series->values[origin - back]))
            return series->values[origin - back];
    size_t last = origin - 1;
    while (isnan(series->values[last]))
        last--;
    return series->values[last];
}

static double mean_change(const struct series *series, size_t origin, size_t lag, bool squared)
{
    struct mean mean = {0};
    for (size_t t = lag; t < origin; t++) {
        const double change = series->values[t] - series->values[t - lag];
        mean_add(&mean, squared ? change * change : fabs(change));
    }
    return mean_of(mean);
}

static double symmetric_error(double actual, double forecast)
{
    const double miss = fabs(actual - forecast);
    return miss == 0 ? 0 : 200 * miss / (fabs(actual) + fabs(forecast));
}

void accuracy_tally(struct tally *by_step, const struct series *series,
                    const struct request *request, size_t origin, const double *columns)
{
    const size_t horizon = request->horizon;
    const double scale = mean_change(series, origin, (size_t)series->seasons[0], false);
    const double squared_scale = mean_change(series, origin, 1, true);
    for (size_t i = 0; i < horizon; i++) {
        const double actual = series->values[origin + i];
        const double forecast = columns ? columns[i] : naive(series, origin, i);
        const double error = forecast - actual;
        if (isnan(error) || !series_is_explained(series, request, origin + i))
            continue;
        double *sums = by_step[i].sums;
        sums[TALLY_POINTS]++;
        sums[TALLY_SMAPE] += symmetric_error(actual, forecast);
        sums[TALLY_SCALED_POINTS] += scale > 0;
        sums[TALLY_SCALED] += scale > 0 ? fabs(error) / scale : 0;
        sums[TALLY_SQUARED_POINTS] += squared_scale > 0;
        sums[TALLY_SQUARED] += squared_scale > 0 ? error * error / squared_scale : 0;
        sums[TALLY_ERROR] += error;
        sums[TALLY_ACTUAL] += fabs(actual);
        for (size_t level = 0; level < request->level_count; level++) {
            const size_t lower = (1 + 2 * level) * horizon + i;
            sums[TALLY_COVERED + level] +=
                columns ? (double)(columns[lower] <= actual && actual <= columns[lower + horizon])
                        : NAN;
        }
    }
}

void accuracy_merge(struct tally *into, const struct tally *other)
{
    for (size_t i = 0; i < TALLY_COVERED + MOST_LEVELS; i++)
        into->sums[i] += other->sums[i];
}

struct accuracy accuracy_of(const struct tally *tally)
{
    const double *sums = tally->sums;
    struct accuracy accuracy = {
        .smape = ratio(sums[TALLY_SMAPE], sums[TALLY_POINTS]),
        .mase = ratio(sums[TALLY_SCALED], sums[TALLY_SCALED_POINTS]),
        .rmsse = ratio(sqrt(sums[TALLY_SQUARED]), sqrt(sums[TALLY_SQUARED_POINTS])),
        .bias = ratio(sums[TALLY_ERROR], sums[TALLY_POINTS]),
        .relative_bias = ratio(100 * sums[TALLY_ERROR], sums[TALLY_ACTUAL]),
    };
    for (size_t level = 0; level < MOST_LEVELS; level++)
        accuracy.coverage[level] = ratio(100 * sums[TALLY_COVERED + level], sums[TALLY_POINTS]);
    return accuracy;
}

struct accuracy accuracy_of_method(const struct tally *tallies, size_t horizon, size_t method)
{
    struct tally all = {0};
    for (size_t i = 0; i < horizon; i++)
        accuracy_merge(&all, &tallies[method * horizon + i]);
    return accuracy_of(&all);
}

/* A tally would round differently, and results keep the bits that version 0.1.0 gave them. */
void accuracy_of_holdout(const struct series *series, size_t horizon, const double *mean,
                         double scores[2])
{
    struct mean absolute = {0};
    struct mean relative = {0};
    for (size_t i = 0; i < horizon; i++) {
        const double actual = series->values[series->length + i];
        const double forecast = mean ? mean[i] : naive(series, series->length, i);
        mean_add(&absolute, fabs(actual - forecast));
        mean_add(&relative, symmetric_error(actual, forecast));
    }
    scores[0] = mean_of(relative);
    scores[1] = ratio(mean_of(absolute),
                      mean_change(series, series->length, (size_t)series->seasons[0], false));
}

bool accuracy_is_intermittent(const struct task_rows *rows)
{
    struct mean zeros = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const double value = value_double_at(&rows->values, i);
        mean_add(&zeros, isnan(value) ? NAN : (double)(value == 0));
    }
    return mean_of(zeros) > 0.25;
}
