#include "forecast/forecaster.h"

#include <math.h>

#include "jobs/forecast/series/doubts.h"

_Static_assert((int)MOST_SEASONS <= (int)MODEL_MAX_SEASONS &&
                   (int)FORECAST_TEXT_SIZE == (int)MODEL_TEXT_SIZE,
               "a request fits a model's input, and its output a forecast");

bool forecaster_prepare(struct forecaster *forecaster, struct bytes setup, struct error *error)
{
    const struct request *request = &forecaster->request;
    if (!request_read(&forecaster->request, setup))
        return error_set(error, "the job is not a forecast");
    for (size_t i = 0; i < request->method_count; i++) {
        forecaster->models[i] = model_find(request->methods[i]);
        if (!forecaster->models[i] && !request_method_needs_r(request->methods[i]))
            return error_set(error, "there is no model %s", request->methods[i]);
    }
    return true;
}

static bool make_room(struct buffer *room, size_t count, size_t size)
{
    buffer_clear(room);
    return count < SIZE_MAX / 2 / size && buffer_reserve(room, (count + 1) * size);
}

/* The last origin is a horizon before the last value. */
static size_t last_origin(const struct forecaster *forecaster)
{
    size_t end = forecaster->series.length;
    while (isnan(forecaster->series.values[end - 1]))
        end--;
    return end > forecaster->request.horizon ? end - forecaster->request.horizon : 0;
}

/* The forecast from the end, if there is one, and then each origin's by each method. */
static bool list_forecasts(struct forecaster *forecaster)
{
    const struct request *request = &forecaster->request;
    const size_t last = last_origin(forecaster);
    const size_t possible = last > 0 && request->origins > 0 ? (last - 1) / request->step + 1 : 0;
    const size_t origins = possible < request->origins ? possible : request->origins;
    if (origins < request->origins)
        buffer_printf(series_warn(&forecaster->series),
                      "the backtest has room for only %zu of %zu origins", origins,
                      request->origins);
    const size_t count = !request->backtest_only + origins * request->method_count;
    const size_t cells = request_columns(request) * request->horizon;
    if (!make_room(&forecaster->forecast_room, count, sizeof(struct forecast)) ||
        !make_room(&forecaster->column_room, count, cells * sizeof(double)))
        return false;
    struct forecast *next = forecaster->forecasts =
        (struct forecast *)forecaster->forecast_room.data;
    if (!request->backtest_only)
        *next++ = (struct forecast){.origin = forecaster->series.length};
    for (size_t back = origins; back-- > 0;)
        for (size_t method = 0; method < request->method_count; method++)
            *next++ = (struct forecast){.origin = last - back * request->step, .method = method};
    for (size_t i = 0; i < count; i++)
        forecaster->forecasts[i].columns = (double *)forecaster->column_room.data + i * cells;
    forecaster->count = count;
    return true;
}

static bool check_future(const struct series *series, const struct request *request,
                         struct error *error)
{
    if (request->holdout || request->backtest_only)
        return true;
    for (size_t step = series->length; step < series->length + request->horizon; step++) {
        for (size_t i = 0; i < request->regressor_count; i++) {
            if (!isnan(series->regressors[i][step]))
                continue;
            struct buffer date = {0};
            task_spell_date(&date, series->rows.axis, series_date(series, request, step));
            buffer_add_text(&date, request->zoned ? " UTC" : "");
            error_set(error,
                      "the regressor %.*s has no value at %s, step %zu of the forecast; give it in "
                      "--future, or in last rows whose value is empty",
                      BYTES_ARGS(series->rows.regressor_names[i]), buffer_text(&date),
                      step - series->length + 1);
            buffer_free(&date);
            return false;
        }
    }
    return true;
}

const double *forecaster_regressor(struct forecaster *forecaster, const struct forecast *forecast,
                                   size_t regressor)
{
    const size_t size = forecaster->series.length + forecaster->request.horizon;
    struct buffer *room = &forecaster->regressor_room;
    if (!buffer_reserve(room, forecaster->request.regressor_count * size * sizeof(double)))
        return NULL;
    double *values = (double *)room->data + regressor * size;
    double latest = NAN;
    for (size_t step = 0; step < forecast->origin + forecaster->request.horizon; step++) {
        const double value = forecaster->series.regressors[regressor][step];
        latest = isnan(value) ? latest : value;
        values[step] = step < forecast->origin ? value : latest;
    }
    return values;
}

static bool run_model(struct forecaster *forecaster, struct forecast *forecast, struct error *error)
{
    const struct request *request = &forecaster->request;
    const struct series *series = &forecaster->series;
    const struct model *model = forecaster->models[forecast->method];
    struct model_regressor regressors[MOST_REGRESSORS];
    char names[MOST_REGRESSORS][64] = {0};
    struct model_input input = {
        .values = series->values,
        .length = forecast->origin,
        .horizon = request->horizon,
        .season_count = series->season_count,
        .regressors = regressors,
        .regressor_count = model->takes_regressors ? request->regressor_count : 0,
        .transform = request->chooses_lambda  ? MODEL_CHOSEN_LAMBDA
                     : isnan(request->lambda) ? MODEL_UNTRANSFORMED
                                              : MODEL_GIVEN_LAMBDA,
        .lambda = isnan(request->lambda) ? 0 : request->lambda,
        .limited = !isnan(request->minimum),
        .minimum = request->minimum,
        .levels = request->levels,
        .level_count = request->level_count,
    };
    memcpy(input.seasons, series->seasons, sizeof series->seasons);
    for (size_t i = 0; i < input.regressor_count; i++) {
        const struct bytes name = series->rows.regressor_names[i];
        memcpy(names[i], name.data, name.size < sizeof *names ? name.size : sizeof *names - 1);
        regressors[i] =
            (struct model_regressor){names[i], forecaster_regressor(forecaster, forecast, i)};
        if (!regressors[i].values)
            return error_memory(error);
    }
    struct model_output output = {.columns = forecast->columns};
    if (!model_run(model, &input, &output, error))
        return false;
    memcpy(forecast->model, output.text, sizeof forecast->model);
    forecast->state = FORECAST_MADE;
    /* A backtest fits the series many times, and one warning is enough. */
    if (output.warning && !strstr(buffer_text(&forecaster->series.warning), output.warning))
        buffer_add_text(series_warn(&forecaster->series), output.warning);
    return true;
}

bool forecaster_fail(struct forecaster *forecaster, struct forecast *forecast,
                     const struct error *why)
{
    forecast->state = FORECAST_FAILED;
    if (!*forecaster->first_failure.text)
        error_set(&forecaster->first_failure, "%s: %.500s",
                  forecaster->request.methods[forecast->method], why->text);
    return forecast->origin < forecaster->series.length;
}

bool forecaster_begin(struct forecaster *forecaster, struct bytes fields, struct error *error)
{
    forecaster->count = 0;
    *forecaster->first_failure.text = '\0';
    if (!series_lay_out(&forecaster->series, &forecaster->request, fields, error) ||
        !check_future(&forecaster->series, &forecaster->request, error))
        return false;
    if (!list_forecasts(forecaster))
        return error_memory(error);
    for (size_t i = 0; i < forecaster->count; i++) {
        struct forecast *forecast = &forecaster->forecasts[i];
        if (forecaster->models[forecast->method] && !run_model(forecaster, forecast, error) &&
            !forecaster_fail(forecaster, forecast, error))
            return false;
    }
    return true;
}

/* Leaves NA where there is no forecast: at all steps of one that failed, and at those that lack a
 * regressor. */
static void blank(const struct forecaster *forecaster, struct forecast *forecast)
{
    const struct request *request = &forecaster->request;
    for (size_t i = 0; i < request->horizon; i++)
        if (forecast->state != FORECAST_MADE ||
            !series_is_explained(&forecaster->series, request, forecast->origin + i))
            for (size_t column = 0; column < request_columns(request); column++)
                forecast->columns[column * request->horizon + i] = value_na();
}

/* An origin counts only if every method has a forecast from it, so that all face the same test. */
static void score(struct forecaster *forecaster, const struct backtest *backtest,
                  struct tally *tallies)
{
    const struct request *request = &forecaster->request;
    const size_t methods = request->method_count;
    size_t lost = 0;
    for (size_t first = 0; first < backtest->count; first += methods) {
        const struct forecast *forecasts = backtest->forecasts + first;
        size_t made = 0;
        while (made < methods && forecasts[made].state == FORECAST_MADE)
            made++;
        lost += made < methods;
        for (size_t i = 0; made == methods && i <= methods; i++)
            accuracy_tally(tallies + i * request->horizon, &forecaster->series, request,
                           forecasts->origin, i < methods ? forecasts[i].columns : NULL);
    }
    if (lost > 0)
        buffer_printf(series_warn(&forecaster->series),
                      "the scores leave out %zu of %zu origins, where a method failed (%s)", lost,
                      backtest->count / methods, forecaster->first_failure.text);
}

bool forecaster_end(struct forecaster *forecaster, struct buffer *result, struct error *error)
{
    const struct request *request = &forecaster->request;
    const size_t tally_count =
        request->origins ? (request->method_count + 1) * request->horizon : 0;
    if (!make_room(&forecaster->tally_room, tally_count, sizeof(struct tally)))
        return error_memory(error);
    struct tally *tallies = memset(forecaster->tally_room.data, 0, tally_count * sizeof *tallies);
    for (size_t i = 0; i < forecaster->count; i++)
        blank(forecaster, &forecaster->forecasts[i]);
    const size_t first = request->backtest_only ? 0 : 1;
    const struct backtest backtest = {forecaster->forecasts + first, forecaster->count - first,
                                      tallies};
    score(forecaster, &backtest, tallies);
    const struct forecast *last = request->backtest_only ? NULL : forecaster->forecasts;
    if (last)
        doubts_warn(&forecaster->series, request, last->columns);
    result_put(result, &forecaster->series, request, last, &backtest);
    return !(result->failed || forecaster->series.warning.failed) || error_memory(error);
}
