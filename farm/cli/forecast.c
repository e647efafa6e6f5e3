#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/csv_job.h"
#include "cli/series_list.h"
#include "series/series.h"

enum { LONGEST_HORIZON = 1000000, HIGHEST_FREQUENCY = 100000 };

struct forecast {
    struct csv_job job; /* first, so that its order leads back here */
    struct series_list list;
    struct request request;
};

/* Keeps the levels rising and distinct. */
static bool add_level(struct request *request, double level)
{
    size_t at = 0;
    while (at < request->level_count && request->levels[at] < level)
        at++;
    if (at < request->level_count && request->levels[at] == level)
        return true;
    if (request->level_count == MOST_LEVELS)
        return false;
    memmove(request->levels + at + 1, request->levels + at,
            (request->level_count++ - at) * sizeof level);
    request->levels[at] = level;
    return true;
}

static bool add_levels(struct request *request, const char *list, struct error *error)
{
    for (const char *at = list;;) {
        char *end;
        const double level = round(strtod(at, &end) * 100) / 100;
        end += strspn(end, "% ");
        if (!(level >= 1 && level < 100) || (*end && *end != ','))
            return error_set(
                error, "--level takes percentages from 1 to 99.99, as in 80,95, not \"%s\"", list);
        if (!add_level(request, level))
            return error_set(error, "--level takes at most %d levels", MOST_LEVELS);
        if (!*end)
            return true;
        at = end + 1;
    }
}

/* The horizon stays 0 if the calendar is to decide it. */
static bool make_request(const struct options *options, struct request *request,
                         struct error *error)
{
    *request = (struct request){options->holdout ? options->holdout : options->horizon,
                                options->holdout > 0, .frequency = (int)options->frequency};
    if (request->horizon > LONGEST_HORIZON)
        return error_set(error, "--%s is at most %d", request->holdout ? "holdout" : "horizon",
                         LONGEST_HORIZON);
    if (options->frequency > HIGHEST_FREQUENCY)
        return error_set(error, "--frequency is at most %d", HIGHEST_FREQUENCY);
    for (size_t i = 0; i < options->levels.count; i++)
        if (!add_levels(request, options->levels.items[i], error))
            return false;
    return request->level_count > 0 || add_levels(request, "80,95", error);
}

static bool write_tasks(struct order *order, int fd, const char *name, struct error *error)
{
    struct forecast *forecast = (struct forecast *)order;
    const struct layout *groups = &forecast->job.layout;
    const size_t labels = groups->label_count;
    const char **names = calloc(labels + 2, sizeof *names);
    if (!names)
        return error_memory(error);
    memcpy(names, groups->names, labels * sizeof *names);
    names[labels] = "calendar";
    names[labels + 1] = groups->names[labels];
    struct layout layout = *groups;
    layout.names = names;
    layout.field_count++;
    struct tasklist_writer writer;
    tasklist_begin(&writer, fd, name, &layout);
    const bool ok = series_list_write(&forecast->list, &writer, error);
    free(names);
    series_list_free(&forecast->list);
    table_close(forecast->job.table);
    forecast->job.table = NULL;
    return ok;
}

static void record_settings(const struct forecast *forecast)
{
    const struct request *request = &forecast->request;
    const struct table_columns *columns = table_columns(forecast->job.table);
    const json_int_t horizon = (json_int_t)request->horizon;
    json_t *settings = forecast->job.order.settings;
    json_t *levels = json_array();
    for (size_t i = 0; i < request->level_count; i++) {
        const double level = request->levels[i];
        json_array_append_new(levels, level == round(level) ? json_integer((json_int_t)level)
                                                            : json_real(level));
    }
    json_object_update_new(settings,
                           json_pack("{s:o, s:I, s:I, s:o, s:s}", "value",
                                     manifest_string(columns->names[columns->value]), "horizon",
                                     horizon, "holdout", request->holdout ? horizon : 0, "levels",
                                     levels, "model", forecast->job.station->options->model));
    if (columns->order != TABLE_NO_COLUMN)
        json_object_set_new(settings, "order", manifest_string(columns->names[columns->order]));
    if (request->frequency)
        json_object_set_new(settings, "frequency", json_integer(request->frequency));
}

/* Says what was inferred, since a wrong column or calendar would not show in the results. */
static void announce(const struct forecast *forecast, int frequency)
{
    const struct options *options = forecast->job.station->options;
    const struct table_columns *columns = table_columns(forecast->job.table);
    const struct request *request = &forecast->request;
    struct buffer text = {0};
    buffer_printf(&text, "forecasting %s%s %zu step%s %s", request->holdout ? "the last" : "",
                  request->holdout ? "" : columns->names[columns->value], request->horizon,
                  request->horizon == 1 ? "" : "s", request->holdout ? "of " : "ahead");
    buffer_add_text(&text, request->holdout ? columns->names[columns->value] : "");
    if (columns->order == TABLE_NO_COLUMN) {
        buffer_add_text(&text, "; rows are in the file's order");
    } else {
        buffer_printf(&text, "; %s is %s", columns->names[columns->order],
                      forecast->list.mixed ? "mostly " : "");
        calendar_describe(forecast->list.usual, &text);
    }
    log_note("%s, frequency %d%s", buffer_text(&text), frequency,
             !request->frequency && frequency == 1 && forecast->list.usual.unit == UNIT_NUMBER
                 ? " (--frequency sets a season)"
                 : "");
    buffer_free(&text);
    if (options->horizon && options->horizon != request->horizon)
        log_note("--horizon has no effect with --holdout, which forecasts the points kept back");
}

static bool plan(struct forecast *forecast, struct buffer *setup, struct error *error)
{
    struct request *request = &forecast->request;
    struct order *order = &forecast->job.order;
    const struct options *options = forecast->job.station->options;
    if (!make_request(options, request, error) ||
        !series_list_read(&forecast->list, forecast->job.table, request->frequency, error))
        return false;
    const int frequency =
        request->frequency ? request->frequency : calendar_frequency(forecast->list.usual);
    if (request->horizon == 0)
        request->horizon = frequency > 1 ? 2 * (size_t)frequency : 10;
    record_settings(forecast);
    announce(forecast, frequency);
    request_put(request, options->model, setup);
    order->kind = "forecast";
    order->write_tasks = write_tasks;
    order->plan.job.setup = (rankfarm_bytes){setup->data, setup->size};
    return !setup->failed || error_memory(error);
}

static int lead(const struct station *station)
{
    struct forecast forecast = {0};
    struct buffer setup = {0};
    struct error error;
    const bool ok =
        csv_job_open(&forecast.job, station, station->options->operands.items[0], true, &error) &&
        plan(&forecast, &setup, &error);
    const int status = ok ? csv_job_run(&forecast.job) : command_refuse(&error);
    series_list_free(&forecast.list);
    csv_job_close(&forecast.job);
    buffer_free(&setup);
    return status;
}

int command_forecast(const struct options *options)
{
    struct request request;
    struct error error;
    if (!csv_job_check(options, &error) || !make_request(options, &request, &error))
        return command_refuse_once(&error);
    const bool compiled = strcmp(options->model, "arima") == 0;
    return station_run(options, compiled ? "rankfarm-forecast" : NULL, lead);
}
