#include "jobs/forecast/series/result.h"

#include <math.h>
#include <stdio.h>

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
static double naive(const struct series *series, size_t ahead)
{
    const size_t season = (size_t)series->frequency;
    for (size_t back = season - ahead % season; back <= series->length; back += season)
        if (!isnan(series->values[series->length - back]))
            return series->values[series->length - back];
    size_t last = series->length - 1;
    while (isnan(series->values[last]))
        last--;
    return series->values[last];
}

/* Appends sMAPE and MASE, of the naive forecast if `forecast` is NULL. */
static void put_scores(struct buffer *into, const struct series *series, size_t horizon,
                       const double *forecast)
{
    const size_t season = (size_t)series->frequency;
    struct mean change = {0};
    struct mean absolute = {0};
    struct mean relative = {0};
    for (size_t t = season; t < series->length; t++)
        mean_add(&change, fabs(series->values[t] - series->values[t - season]));
    for (size_t i = 0; i < horizon; i++) {
        const double actual = series->values[series->length + i];
        const double expected = forecast ? forecast[i] : naive(series, i);
        const double miss = fabs(actual - expected);
        mean_add(&absolute, miss);
        mean_add(&relative, miss == 0 ? 0 : 200 * miss / (fabs(actual) + fabs(expected)));
    }
    put_double(into, mean_of(relative));
    put_double(into, ratio(mean_of(absolute), mean_of(change)));
}

static void put_dates(struct buffer *into, const struct series *series,
                      const struct request *request)
{
    const enum axis axis = series->dates.axis;
    const double kept = request->holdout ? (double)request->horizon : 0;
    value_begin(into, VALUE_DOUBLE, request->horizon, axis != AXIS_NUMBER);
    for (size_t i = 1; i <= request->horizon; i++)
        put_double(into, series->order_name.size == 0
                             ? (double)i
                             : calendar_after(series->calendar, &series->dates, (double)i - kept));
    if (axis == AXIS_DATE)
        value_end_date(into);
    else if (axis == AXIS_TIME)
        value_end_time(into);
}

void result_put(struct buffer *into, struct series *series, const struct request *request,
                const double *columns, const char *model)
{
    static const char *const score_names[] = {"smape", "mase", "naive_smape", "naive_mase"};
    const size_t horizon = request->horizon;
    const size_t count = result_columns(request) + 2;
    char bounds[2 * MOST_LEVELS][24];
    const char *names[2 * MOST_LEVELS + 3] = {
        series->order_name.size > 0 ? buffer_text(&series->order_name) : "step", "mean"};
    for (size_t i = 0; i < 2 * request->level_count; i++) {
        snprintf(bounds[i], sizeof bounds[i], "%s%g", i % 2 ? "hi" : "lo", request->levels[i / 2]);
        names[2 + i] = bounds[i];
    }
    names[count - 1] = "model";

    value_begin(into, VALUE_LIST, count, true);
    put_dates(into, series, request);
    for (size_t i = 0; i < result_columns(request); i++) {
        value_begin(into, VALUE_DOUBLE, horizon, false);
        buffer_add(into, columns + i * horizon, horizon * sizeof *columns);
    }
    value_begin(into, VALUE_TEXT, horizon, false);
    for (size_t i = 0; i < horizon; i++)
        value_put_text_item(into, bytes_of(model), TEXT_UTF8);
    const size_t attributes = into->size;
    value_end_frame(into, names, count, horizon);
    if (!request->holdout || into->failed)
        return;
    into->data[attributes]++; /* their count */
    value_put_name(into, "scores");
    value_begin(into, VALUE_DOUBLE, 4, true);
    put_scores(into, series, horizon, columns);
    put_scores(into, series, horizon, NULL);
    value_end_named(into, score_names, 4);
}
