#include "jobs/forecast/forecast_job.h"

#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "jobs/forecast/backtest.h"
#include "jobs/forecast/doubtful.h"
#include "jobs/forecast/report/forecasts.h"
#include "jobs/forecast/scores.h"

static const char *program(const struct job *job)
{
    const struct request *request = &((const struct forecast_job *)job)->request;
    for (size_t i = 0; i < request->method_count; i++)
        if (request_method_needs_r(request->methods[i]))
            return NULL;
    return "rankfarm-forecast";
}

/* Says what was inferred, since a wrong column or calendar would not show in the results. */
static void announce(const struct forecast_job *forecast, int frequency)
{
    const struct request *request = &forecast->request;
    const struct series_list *list = &forecast->list;
    const char *plural = request->horizon == 1 ? "" : "s";
    struct buffer text = {0};
    if (request->holdout)
        buffer_printf(&text, "forecasting the last %zu step%s of %s", request->horizon, plural,
                      list->names[1]);
    else
        buffer_printf(&text, "forecasting %s %zu step%s ahead", list->names[1], request->horizon,
                      plural);
    if (list->names[0])
        buffer_printf(&text, "; %s is %s%s", list->names[0], list->mixed ? "mostly " : "",
                      list->usual);
    else
        buffer_add_text(&text, "; rows are in the file's order");
    buffer_printf(&text, ", frequency %d", frequency);
    for (size_t i = 1; i < request->season_count; i++)
        buffer_printf(&text, ",%d", request->seasons[i]);
    log_note("%s%s", buffer_text(&text),
             request->season_count == 0 && frequency == 1 && list->numbered
                 ? " (--frequency sets a season)"
                 : "");
    buffer_free(&text);
    if (forecast->horizon_ignored)
        log_note("--horizon has no effect with --holdout, which forecasts the points kept back");
    if (request->backtest_only)
        log_note("the regressors have no future values, so there is a backtest and no forecast; "
                 "--future gives them");
}

static bool open_job(struct job *job, struct error *error)
{
    struct forecast_job *forecast = (struct forecast_job *)job;
    struct request *request = &forecast->request;
    struct series_list *list = &forecast->list;
    struct table_options *options = &forecast->tasks.options;
    options->whole = options->series = true;
    options->valueless = forecast->shaping.aggregate == AGGREGATE_COUNT;
    options->absent_blanks = forecast->shaping.zeros;
    if ((forecast->zone_name && !zone_load(&request->zone, forecast->zone_name, error)) ||
        !csv_tasks_open(&forecast->tasks, error) ||
        !series_list_read(list, forecast->tasks.table, options, &forecast->shaping, request, error))
        return false;
    request->regressor_count = table_columns(forecast->tasks.table)->regressor_count;
    request->usual_end = list->usual_end;
    request->zoned = list->has_offsets;
    request->backtest_only = request->origins > 0 && request->regressor_count > 0 &&
                             list->future_steps == 0 && !forecast->shaping.future_path;
    const int frequency = request->season_count > 0 ? request_frequency(request) : list->frequency;
    if (request->horizon == 0)
        request->horizon = list->future_steps > 0 ? list->future_steps
                           : frequency > 1        ? 2 * (size_t)frequency
                                                  : 10;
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
    request_put(&((const struct forecast_job *)job)->request, setup);
}

static json_t *number_json(double number)
{
    return number == round(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

/* Text that is empty, and a number that is NaN, stand for a flag that was not given. */
static void set_text(json_t *settings, const char *name, const char *text)
{
    if (text && *text)
        json_object_set_new(settings, name, text_to_json(text));
}

static void set_number(json_t *settings, const char *name, double number)
{
    if (!isnan(number))
        json_object_set_new(settings, name, number_json(number));
}

static void add_lists(const struct forecast_job *forecast, json_t *settings)
{
    const struct request *request = &forecast->request;
    json_t *levels = json_array();
    for (size_t i = 0; i < request->level_count; i++)
        json_array_append_new(levels, number_json(request->levels[i]));
    json_object_set_new(settings, "levels", levels);
    struct buffer text = {0};
    for (size_t i = 0; i < request->method_count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? "," : "", request->methods[i]);
    set_text(settings, "model", buffer_text(&text));
    text.size = 0;
    for (size_t i = 0; i < request->regressor_count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? "," : "", forecast->list.names[2 + i]);
    set_text(settings, "xreg", buffer_text(&text));
    text.size = 0;
    for (size_t i = 0; i < request->season_count; i++)
        buffer_printf(&text, "%s%d", i > 0 ? "," : "", request->seasons[i]);
    if (request->season_count == 1)
        set_number(settings, "frequency", request->seasons[0]);
    else
        set_text(settings, "frequency", buffer_text(&text));
    buffer_free(&text);
}

/* --wide finds them without --by. */
static void add_labels(const struct table_columns *columns, json_t *settings)
{
    struct buffer text = {0};
    for (size_t i = 0; i < columns->label_count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? "," : "", columns->names[columns->labels[i]]);
    if (!json_object_get(settings, "by"))
        set_text(settings, "by", buffer_text(&text));
    buffer_free(&text);
}

static void add_settings(const struct job *job, json_t *settings)
{
    const struct forecast_job *forecast = (const struct forecast_job *)job;
    const struct request *request = &forecast->request;
    const struct shaping *shaping = &forecast->shaping;
    csv_tasks_add_settings(&forecast->tasks, settings);
    add_labels(table_columns(forecast->tasks.table), settings);
    set_text(settings, "value", forecast->list.names[1]);
    set_number(settings, "horizon", (double)request->horizon);
    set_number(settings, "holdout", request->holdout ? (double)request->horizon : 0);
    add_lists(forecast, settings);
    set_text(settings, "order", forecast->list.names[0]);
    set_text(settings, "lambda", request->chooses_lambda ? "auto" : NULL);
    set_number(settings, "lambda", request->lambda);
    set_number(settings, "min", request->minimum);
    set_number(settings, "origins", request->origins ? (double)request->origins : NAN);
    set_number(settings, "step", request->origins ? (double)request->step : NAN);
    set_text(settings, "every", periods_name(shaping->period));
    set_text(settings, "aggregate", periods_aggregate_name(shaping->aggregate));
    set_text(settings, "missing", shaping->zeros ? "zero" : NULL);
    set_text(settings, "tz", forecast->zone_name);
}

static bool write_files(const struct rundir *run, struct buffer *summary, struct error *error)
{
    struct request request;
    return recorded_request(run, &request, error) && doubtful_put(summary, run, &request, error) &&
           (request.origins > 0 ? backtest_write(run, &request, summary, error)
                                : scores_write(run, summary, error));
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
    .files = (const char *const[]){FILE_SCORES, FILE_BACKTEST, NULL},
    .write_files = write_files,
    .report_data = forecasts_json,
    .report_script = forecasts_script,
    .report_matches = true,
};
