#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/names.h"
#include "cli/commands.h"
#include "cli/job_command.h"
#include "jobs/forecast/forecast_job.h"

enum { LONGEST_HORIZON = 1000000, HIGHEST_FREQUENCY = 100000 };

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

/* Keeps them rising. */
static bool add_seasons(struct request *request, const char *list, struct error *error)
{
    for (const char *at = list;;) {
        char *end;
        const long season = strtol(at, &end, 10);
        if (season < 1 || (*end && *end != ','))
            return error_set(error,
                             "--frequency takes whole numbers from 1, as in 12 or 24,168, "
                             "not \"%s\"",
                             list);
        if (season > HIGHEST_FREQUENCY)
            return error_set(error, "--frequency is at most %d", HIGHEST_FREQUENCY);
        if (request->season_count == MOST_SEASONS)
            return error_set(error, "--frequency takes at most %d seasons", MOST_SEASONS);
        size_t i = request->season_count++;
        for (; i > 0 && request->seasons[i - 1] > season; i--)
            request->seasons[i] = request->seasons[i - 1];
        request->seasons[i] = (int)season;
        if (!*end)
            return true;
        at = end + 1;
    }
}

/* The options' table has checked the names. */
static bool add_methods(struct request *request, const char *list, struct error *error)
{
    for (const char *at = list; *at; at += *at == ',') {
        const size_t length = strcspn(at, ",");
        char *name = request->methods[request->method_count];
        snprintf(name, METHOD_NAME_SIZE, "%.*s", (int)length, at);
        for (size_t i = 0; i < request->method_count; i++)
            if (strcmp(request->methods[i], name) == 0)
                return error_set(error, "--model names %s twice", name);
        request->method_count++;
        at += length;
    }
    return true;
}

/* NaN if the text is NULL. */
static bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = text ? strtod(text, &end) : NAN;
    return !text || (!*end && isfinite(*number));
}

/* The horizon stays 0 if the data are to decide it. */
static bool make_request(const struct options *options, struct request *request,
                         struct error *error)
{
    *request = (struct request){
        .horizon = options->holdout ? options->holdout : options->horizon,
        .holdout = options->holdout > 0,
        .origins = options->origins,
        .step = options->step ? options->step : 1,
        .chooses_lambda = options->lambda && strcmp(options->lambda, "auto") == 0,
    };
    if (request->horizon > LONGEST_HORIZON)
        return error_set(error, "--%s is at most %d", request->holdout ? "holdout" : "horizon",
                         LONGEST_HORIZON);
    if (!read_number(request->chooses_lambda ? NULL : options->lambda, &request->lambda))
        return error_set(error, "--lambda takes auto or a number, not \"%s\"", options->lambda);
    if (!read_number(options->minimum, &request->minimum))
        return error_set(error, "--min takes a number, not \"%s\"", options->minimum);
    for (size_t i = 0; i < options->levels.count; i++)
        if (!add_levels(request, options->levels.items[i], error))
            return false;
    return (request->level_count > 0 || add_levels(request, "80,95", error)) &&
           (!options->frequency || add_seasons(request, options->frequency, error)) &&
           add_methods(request, options->model, error);
}

static bool uses_regressors(const struct request *request)
{
    for (size_t i = 0; i < request->method_count; i++)
        if (names_find((const char *const[]){"auto", "arima", "auto.arima"}, 3,
                       request->methods[i]) >= 0)
            return true;
    return false;
}

static bool check_together(const struct options *options, const struct request *request,
                           struct error *error)
{
    if (options->holdout && options->origins)
        return error_set(error, "--holdout and --origins do not go together; --origins 1 tests "
                                "the last --horizon points");
    if (!options->origins && options->step)
        return error_set(error, "--step needs --origins N, the number of origins of a backtest");
    if (!options->origins && request->method_count > 1)
        return error_set(error, "several models need --origins N, a backtest to compare them in; "
                                "--model auto combines models");
    if (options->future && !options->xreg)
        return error_set(error, "--future needs --xreg, the columns to take from it");
    if (options->xreg && options->wide)
        return error_set(error, "--xreg and --wide do not go together: a regressor is a column");
    return !options->xreg || uses_regressors(request) ||
           error_set(error, "--model %s cannot use --xreg; auto, arima and auto.arima can",
                     options->model);
}

int command_forecast(const struct options *options)
{
    struct forecast_job forecast = {
        .job.kind = &forecast_kind,
        .tasks.options = job_command_table(options, options->operands.items[0]),
        .shaping = {.period = periods_find(options->every),
                    .aggregate = periods_find_aggregate(options->aggregate, options->every),
                    .zeros = strcmp(options->missing, "zero") == 0,
                    .future_path = options->future},
        .zone_name = options->zone,
        .horizon_ignored =
            options->holdout && options->horizon && options->horizon != options->holdout,
    };
    forecast.tasks.options.xreg = options->xreg;
    forecast.tasks.options.wide = options->wide;
    struct error error;
    if (!job_command_check(options, &error) || !make_request(options, &forecast.request, &error) ||
        !check_together(options, &forecast.request, &error))
        return command_refuse_once(&error);
    return job_command_run(options, &forecast.job);
}
