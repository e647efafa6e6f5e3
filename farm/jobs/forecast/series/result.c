#include "jobs/forecast/series/result.h"

#include <math.h>
#include <stdio.h>

enum { MOST_COLUMNS = 2 * MOST_LEVELS + 12 };

/* A data frame that is written column by column. Its rows are the steps of some forecasts. */
struct frame {
    struct buffer *into;
    const struct series *series;
    const struct request *request;
    const struct forecast *forecasts;
    size_t rows;
    size_t count;
    const char *names[MOST_COLUMNS];
    char spelled[MOST_COLUMNS][24];
};

static void begin_column(struct frame *frame, const char *name, enum value_type type)
{
    frame->names[frame->count++] = name;
    value_begin(frame->into, type, frame->rows, false);
}

static const char *name_with_level(struct frame *frame, const char *start, size_t level)
{
    char *name = frame->spelled[frame->count];
    snprintf(name, sizeof *frame->spelled, "%s%g", start, frame->request->levels[level]);
    return name;
}

static const struct forecast *forecast_of(const struct frame *frame, size_t row)
{
    return &frame->forecasts[row / frame->request->horizon];
}

static size_t step_of(const struct frame *frame, size_t row)
{
    return forecast_of(frame, row)->origin + row % frame->request->horizon;
}

static double date_of(const struct frame *frame, size_t row, bool origin)
{
    const size_t step = origin ? forecast_of(frame, row)->origin - 1 : step_of(frame, row);
    return series_date(frame->series, frame->request, step);
}

/* Any zone but "UTC" gets times written with their offset, or else with a Z. */
static void end_times(const struct frame *frame, bool origin)
{
    const struct zone *zone = &frame->request->zone;
    const size_t attributes = frame->into->size;
    value_end_time_in(frame->into, zone->count > 0         ? zone->name
                                   : frame->request->zoned ? "Etc/UTC"
                                                           : "UTC");
    if (zone->count == 0)
        return;
    value_add_attribute(frame->into, attributes, VALUE_OFFSETS);
    value_begin(frame->into, VALUE_DOUBLE, frame->rows, false);
    for (size_t row = 0; row < frame->rows; row++)
        put_double(frame->into, zone_offset(zone, date_of(frame, row, origin)));
}

/* The date of each row, or of its origin. */
static void put_dates(struct frame *frame, const char *name, bool origin)
{
    const enum axis axis = frame->series->rows.axis;
    frame->names[frame->count++] = name;
    value_begin(frame->into, VALUE_DOUBLE, frame->rows, axis != AXIS_NUMBER);
    for (size_t row = 0; row < frame->rows; row++)
        put_double(frame->into, date_of(frame, row, origin));
    if (axis == AXIS_DATE)
        value_end_date(frame->into);
    else if (axis == AXIS_TIME)
        end_times(frame, origin);
}

static void put_steps_ahead(struct frame *frame, const char *name)
{
    begin_column(frame, name, VALUE_DOUBLE);
    for (size_t row = 0; row < frame->rows; row++)
        put_double(frame->into, (double)(row % frame->request->horizon + 1));
}

static void put_numbers(struct frame *frame)
{
    const size_t horizon = frame->request->horizon;
    for (size_t i = 0; i < request_columns(frame->request); i++) {
        begin_column(frame,
                     i == 0 ? "mean" : name_with_level(frame, i % 2 ? "lo" : "hi", (i - 1) / 2),
                     VALUE_DOUBLE);
        for (size_t row = 0; row < frame->rows; row += horizon)
            buffer_add(frame->into, forecast_of(frame, row)->columns + i * horizon,
                       horizon * sizeof(double));
    }
}

static void put_texts(struct frame *frame, bool method)
{
    begin_column(frame, method ? "method" : "model", VALUE_TEXT);
    for (size_t row = 0; row < frame->rows; row++) {
        const struct forecast *forecast = forecast_of(frame, row);
        const char *text = method ? frame->request->methods[forecast->method] : forecast->model;
        value_put_text_item(frame->into, bytes_of(text), TEXT_UTF8);
    }
}

static void put_backtest(struct frame frame, const char *order_name)
{
    value_begin(frame.into, VALUE_LIST, request_columns(frame.request) + 6, true);
    put_dates(&frame, "origin", true);
    put_dates(&frame, order_name, false);
    put_steps_ahead(&frame, "ahead");
    begin_column(&frame, "actual", VALUE_DOUBLE);
    for (size_t row = 0; row < frame.rows; row++) {
        const double actual = frame.series->values[step_of(&frame, row)];
        put_double(frame.into, isnan(actual) ? value_na() : actual);
    }
    put_numbers(&frame);
    put_texts(&frame, true);
    put_texts(&frame, false);
    value_end_frame(frame.into, frame.names, frame.count, frame.rows);
}

static void put_method_scores(struct buffer *into, const struct request *request,
                              const struct tally *tallies)
{
    static const char *const names[] = {"smape",       "mase",       "rmsse",       "bias",
                                        "naive_smape", "naive_mase", "naive_rmsse", "naive_bias"};
    enum { NAMED = sizeof names / sizeof *names };
    const size_t methods = request->method_count;
    const struct accuracy naive = accuracy_of_method(tallies, request->horizon, methods);
    double scores[MOST_METHODS][NAMED + MOST_LEVELS];
    struct frame frame = {.into = into, .request = request, .rows = methods};
    value_begin(into, VALUE_LIST, 1 + NAMED + request->level_count, true);
    begin_column(&frame, "method", VALUE_TEXT);
    for (size_t row = 0; row < methods; row++) {
        const struct accuracy own = accuracy_of_method(tallies, request->horizon, row);
        const double named[NAMED] = {own.smape,   own.mase,   own.rmsse,   own.bias,
                                     naive.smape, naive.mase, naive.rmsse, naive.bias};
        memcpy(scores[row], named, sizeof named);
        memcpy(scores[row] + NAMED, own.coverage, sizeof own.coverage);
        value_put_text_item(into, bytes_of(request->methods[row]), TEXT_UTF8);
    }
    for (size_t i = 0; i < NAMED + request->level_count; i++) {
        begin_column(&frame, i < NAMED ? names[i] : name_with_level(&frame, "coverage", i - NAMED),
                     VALUE_DOUBLE);
        for (size_t row = 0; row < methods; row++)
            put_double(into, scores[row][i]);
    }
    value_end_frame(into, frame.names, frame.count, methods);
}

static void put_holdout_scores(struct buffer *into, const struct series *series, size_t horizon,
                               const double *mean)
{
    static const char *const names[] = {"smape", "mase", "naive_smape", "naive_mase"};
    double scores[4];
    accuracy_of_holdout(series, horizon, mean, scores);
    accuracy_of_holdout(series, horizon, NULL, scores + 2);
    value_begin(into, VALUE_DOUBLE, 4, true);
    buffer_add(into, scores, sizeof scores);
    value_end_named(into, names, 4);
}

const char *result_method_name(const struct request *request, size_t method)
{
    return method < request->method_count ? request->methods[method] : RESULT_NAIVE;
}

static void put_tallies(struct buffer *into, const struct request *request,
                        const struct tally *tallies)
{
    const size_t sums = TALLY_COVERED + request->level_count;
    const char *names[MOST_METHODS + 1];
    value_begin(into, VALUE_LIST, request->method_count + 1, true);
    for (size_t method = 0; method <= request->method_count; method++) {
        names[method] = result_method_name(request, method);
        value_begin(into, VALUE_DOUBLE, request->horizon * sums, false);
        for (size_t i = 0; i < request->horizon; i++)
            buffer_add(into, tallies++->sums, sums * sizeof(double));
    }
    value_end_named(into, names, request->method_count + 1);
}

void result_put(struct buffer *into, const struct series *series, const struct request *request,
                const struct forecast *forecast, const struct backtest *backtest)
{
    const struct frame blank = {.into = into, .series = series, .request = request};
    struct buffer order = {0};
    buffer_add_bytes(&order, series->rows.ordered ? series->rows.order_name : bytes_of("step"));
    struct frame frame = blank;
    frame.forecasts = forecast;
    frame.rows = forecast ? request->horizon : 0;
    value_begin(into, VALUE_LIST, request_columns(request) + 2, true);
    if (series->rows.ordered)
        put_dates(&frame, buffer_text(&order), false);
    else
        put_steps_ahead(&frame, buffer_text(&order));
    put_numbers(&frame);
    put_texts(&frame, false);
    const size_t attributes = into->size;
    value_end_frame(into, frame.names, frame.count, frame.rows);
    if (forecast && request->holdout) {
        value_add_attribute(into, attributes, RESULT_SCORES);
        put_holdout_scores(into, series, request->horizon, forecast->columns);
    } else if (request->origins > 0) {
        frame = blank;
        frame.forecasts = backtest->forecasts;
        frame.rows = backtest->count * request->horizon;
        value_add_attribute(into, attributes, RESULT_BACKTEST);
        put_backtest(frame, buffer_text(&order));
        value_add_attribute(into, attributes, RESULT_SCORES);
        put_method_scores(into, request, backtest->tallies);
        value_add_attribute(into, attributes, RESULT_TALLIES);
        put_tallies(into, request, backtest->tallies);
    }
    into->failed |= order.failed;
    buffer_free(&order);
}

bool result_read_tallies(const struct value *result, const struct request *request,
                         struct tally *tallies)
{
    const size_t sums = TALLY_COVERED + request->level_count;
    struct value list;
    struct value numbers;
    if (!value_attribute(result, RESULT_TALLIES, &list))
        return false;
    for (size_t method = 0; method <= request->method_count; method++) {
        if (!value_element(&list, result_method_name(request, method), &numbers) ||
            numbers.type != VALUE_DOUBLE || numbers.length != request->horizon * sums)
            return false;
        for (struct cursor items = cursor_on(numbers.items); items.left > 0;)
            cursor_copy(&items, tallies++->sums, sums * sizeof(double));
    }
    return true;
}
