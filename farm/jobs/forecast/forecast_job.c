#include "jobs/forecast/forecast_job.h"

#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "jobs/forecast/report/forecasts.h"
#include "jobs/forecast/scores.h"

static const char *program(const struct job *job)
{
    return strcmp(((const struct forecast_job *)job)->model, "arima") == 0 ? "rankfarm-forecast"
                                                                           : NULL;
}

/* Says what was inferred, since a wrong column or calendar would not show in the results. */
static void announce(const struct forecast_job *forecast, int frequency)
{
    const struct table_columns *columns = table_columns(forecast->tasks.table);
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
    if (forecast->horizon_ignored)
        log_note("--horizon has no effect with --holdout, which forecasts the points kept back");
}

static bool open_job(struct job *job, struct error *error)
{
    struct forecast_job *forecast = (struct forecast_job *)job;
    struct request *request = &forecast->request;
    forecast->tasks.options.whole = forecast->tasks.options.series = true;
    if (!csv_tasks_open(&forecast->tasks, error) ||
        !series_list_read(&forecast->list, forecast->tasks.table, request->frequency, error))
        return false;
    const int frequency =
        request->frequency ? request->frequency : calendar_frequency(forecast->list.usual);
    if (request->horizon == 0)
        request->horizon = frequency > 1 ? 2 * (size_t)frequency : 10;
    announce(forecast, frequency);
    return true;
}

static void close_job(struct job *job)
{
    struct forecast_job *forecast = (struct forecast_job *)job;
    series_list_free(&forecast->list);
    csv_tasks_close(&forecast->tasks);
}

static void put_setup(const struct job *job, struct buffer *setup)
{
    const struct forecast_job *forecast = (const struct forecast_job *)job;
    request_put(&forecast->request, forecast->model, setup);
}

static void add_settings(const struct job *job, json_t *settings)
{
    const struct forecast_job *forecast = (const struct forecast_job *)job;
    const struct request *request = &forecast->request;
    const struct table_columns *columns = table_columns(forecast->tasks.table);
    const json_int_t horizon = (json_int_t)request->horizon;
    csv_tasks_add_settings(&forecast->tasks, settings);
    json_t *levels = json_array();
    for (size_t i = 0; i < request->level_count; i++) {
        const double level = request->levels[i];
        json_array_append_new(levels, level == round(level) ? json_integer((json_int_t)level)
                                                            : json_real(level));
    }
    json_object_update_new(settings,
                           json_pack("{s:o, s:I, s:I, s:o, s:s}", "value",
                                     text_to_json(columns->names[columns->value]), "horizon",
                                     horizon, "holdout", request->holdout ? horizon : 0, "levels",
                                     levels, "model", forecast->model));
    if (columns->order != TABLE_NO_COLUMN)
        json_object_set_new(settings, "order", text_to_json(columns->names[columns->order]));
    if (request->frequency)
        json_object_set_new(settings, "frequency", json_integer(request->frequency));
}

static bool write_tasks(struct job *job, int fd, const char *name, struct error *error)
{
    struct forecast_job *forecast = (struct forecast_job *)job;
    const struct layout *groups = &forecast->tasks.layout;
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
    table_close(forecast->tasks.table);
    forecast->tasks.table = NULL;
    return ok;
}

const struct job_kind forecast_kind = {
    .name = "forecast",
    .program = program,
    .open = open_job,
    .close = close_job,
    .put_setup = put_setup,
    .add_settings = add_settings,
    .write_tasks = write_tasks,
    .files = (const char *const[]){FILE_SCORES, NULL},
    .write_files = scores_write,
    .report_data = forecasts_json,
    .report_script = forecasts_script,
    .report_matches = true,
};
