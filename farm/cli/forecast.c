#include <math.h>
#include <stdlib.h>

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

int command_forecast(const struct options *options)
{
    struct forecast_job forecast = {
        .job.kind = &forecast_kind,
        .tasks.options = job_command_table(options, options->operands.items[0]),
        .model = options->model,
        .horizon_ignored =
            options->holdout && options->horizon && options->horizon != options->holdout,
    };
    struct error error;
    if (!job_command_check(options, &error) || !make_request(options, &forecast.request, &error))
        return command_refuse_once(&error);
    return job_command_run(options, &forecast.job);
}
