#include "jobs/forecast/report/backtests.h"

#include <math.h>

enum { MOST_STEPS = 1000 };

static void add_number(json_t *array, double number)
{
    json_array_append_new(array,
                          isfinite(number) ? json_real(round(number * 1e4) / 1e4) : json_null());
}

static void add_coverage(json_t *array, const struct accuracy *accuracy,
                         const struct request *request)
{
    for (size_t level = 0; level < request->level_count; level++)
        add_number(array, accuracy->coverage[level]);
}

static json_t *list_steps(const struct tally *by_step, const struct request *request,
                          enum measure measure)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < request->horizon && i < MOST_STEPS; i++) {
        const struct accuracy accuracy = accuracy_of(&by_step[i]);
        json_t *step = json_array();
        add_number(step, backtest_measure(&accuracy, measure));
        add_coverage(step, &accuracy, request);
        json_array_append_new(steps, step);
    }
    return steps;
}

static json_t *describe_method(const struct backtest_scores *scores, const struct request *request,
                               size_t method)
{
    const enum measure leading = backtest_leading_measure(scores);
    const struct accuracy all = accuracy_of_method(scores->by_step, request->horizon, method);
    json_t *means = json_array();
    json_t *coverage = json_array();
    for (size_t i = 0; i < MEASURES; i++)
        add_number(means, backtest_mean(scores, method, (enum measure)((leading + i) % MEASURES)));
    add_coverage(coverage, &all, request);
    const uint64_t wins = method < request->method_count ? scores->wins[method][leading] : 0;
    /* clang-format off */
    return json_pack("{ss so so? sI so so}",
        "name", result_method_name(request, method),
        "means", means,
        "bias", json_real(all.relative_bias),
        "wins", (json_int_t)wins,
        "coverage", coverage,
        "steps", list_steps(scores->by_step + method * request->horizon, request, leading));
    /* clang-format on */
}

json_t *backtests_json(const struct backtest_scores *scores, const struct request *request)
{
    const enum measure leading = backtest_leading_measure(scores);
    json_t *measures = json_array();
    json_t *methods = json_array();
    for (size_t i = 0; i < MEASURES; i++)
        json_array_append_new(
            measures, json_string(backtest_measure_name((enum measure)((leading + i) % MEASURES))));
    for (size_t method = 0; method <= request->method_count; method++)
        json_array_append_new(methods, describe_method(scores, request, method));
    return json_pack("{so sI so}", "measures", measures, "series",
                     (json_int_t)scores->counted[leading], "methods", methods);
}
