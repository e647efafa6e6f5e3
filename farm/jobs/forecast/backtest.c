#include "jobs/forecast/backtest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/units.h"
#include "jobs/forecast/scores.h"
#include "report/words.h"
#include "rundir/outputs/results_csv.h"

const char *backtest_measure_name(enum measure measure)
{
    return (const char *const[]){"MASE", "sMAPE", "RMSSE"}[measure];
}

double backtest_measure(const struct accuracy *accuracy, enum measure measure)
{
    return (const double[]){accuracy->mase, accuracy->smape, accuracy->rmsse}[measure];
}

static void add_series(struct backtest_scores *scores, const struct request *request,
                       const struct task_rows *rows)
{
    const size_t naive = request->method_count;
    double own[MOST_METHODS + 1][MEASURES];
    for (size_t method = 0; method <= naive; method++) {
        const struct accuracy accuracy = accuracy_of_method(scores->room, request->horizon, method);
        for (enum measure measure = 0; measure < MEASURES; measure++)
            own[method][measure] = backtest_measure(&accuracy, measure);
    }
    if (isnan(own[naive][MEASURE_SMAPE]))
        return;
    scores->series++;
    scores->intermittent += accuracy_is_intermittent(rows);
    for (size_t i = 0; i < (naive + 1) * request->horizon; i++)
        accuracy_merge(&scores->by_step[i], &scores->room[i]);
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        if (isnan(own[naive][measure]))
            continue;
        scores->counted[measure]++;
        for (size_t method = 0; method <= naive; method++)
            scores->sums[method][measure] += own[method][measure];
        for (size_t method = 0; method < naive; method++)
            scores->wins[method][measure] +=
                own[method][measure] < own[naive][measure] * (1 - 1e-9);
    }
}

bool backtest_score(struct backtest_scores *scores, const struct rundir *run,
                    const struct request *request, struct error *error)
{
    const size_t count = (request->method_count + 1) * request->horizon;
    *scores = (struct backtest_scores){.by_step = calloc(count, sizeof(struct tally)),
                                       .room = calloc(count, sizeof(struct tally))};
    if (!scores->by_step || !scores->room)
        return error_memory(error);
    for (uint64_t task = 0; task < run->ledger->tasks; task++) {
        struct recorded_series series;
        if (ledger_status(run->ledger, task) != TASK_OK)
            continue;
        if (!recorded_series(run, request, task, &series, error))
            return false;
        /* --keep-results can leave results that answer another request. */
        if (result_read_tallies(&series.result, request, scores->room))
            add_series(scores, request, &series.rows);
    }
    return true;
}

void backtest_free(struct backtest_scores *scores)
{
    free(scores->by_step);
    free(scores->room);
}

double backtest_mean(const struct backtest_scores *scores, size_t method, enum measure measure)
{
    return scores->counted[measure] > 0
               ? scores->sums[method][measure] / (double)scores->counted[measure]
               : NAN;
}

enum measure backtest_leading_measure(const struct backtest_scores *scores)
{
    const enum measure best =
        2 * scores->intermittent > scores->series ? MEASURE_RMSSE : MEASURE_MASE;
    return scores->counted[best] > 0 ? best : MEASURE_SMAPE;
}

static bool add_attributes(struct results_csv *file, struct ledger *ledger, const char *attribute,
                           struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        struct entry entry;
        struct value result;
        struct value frame;
        if (ledger_status(ledger, task) != TASK_OK)
            continue;
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        struct cursor cursor = cursor_on(entry.outcome.value);
        if (value_read(&cursor, &result) && value_attribute(&result, attribute, &frame) &&
            !results_csv_add(file, task, frame.whole, error))
            return false;
    }
    return true;
}

/* The rows of one attribute of every result. */
static bool write_file(const struct rundir *run, const char *name, const char *attribute,
                       struct error *error)
{
    struct results_csv file;
    if (!results_csv_begin(&file, run, name, error))
        return false;
    bool ok = add_attributes(&file, run->ledger, attribute, error);
    if (ok && results_csv_is_outgrown(&file)) {
        results_csv_restart(&file);
        ok = add_attributes(&file, run->ledger, attribute, error);
    }
    if (!ok)
        results_csv_discard(&file);
    return ok && results_csv_publish(&file, error);
}

static void put_cell(struct buffer *into, double number, int places, const char *unit)
{
    if (isfinite(number))
        buffer_printf(into, " %*.*f%s", 9 - (int)strlen(unit), places, number, unit);
    else
        buffer_printf(into, " %9s", "-");
}

static void put_table(struct buffer *into, const struct backtest_scores *scores,
                      const struct request *request, enum measure leading)
{
    buffer_printf(into, "  %-14s", "method");
    for (size_t i = 0; i < MEASURES; i++)
        buffer_printf(into, " %9s",
                      backtest_measure_name((enum measure)((leading + i) % MEASURES)));
    buffer_printf(into, " %9s", "bias");
    for (size_t level = 0; level < request->level_count; level++) {
        char name[32];
        snprintf(name, sizeof name, "in %g%%", request->levels[level]);
        buffer_printf(into, " %9s", name);
    }
    for (size_t method = 0; method <= request->method_count; method++) {
        const struct accuracy all = accuracy_of_method(scores->by_step, request->horizon, method);
        buffer_printf(into, "\n  %-14s", result_method_name(request, method));
        for (size_t i = 0; i < MEASURES; i++)
            put_cell(into, backtest_mean(scores, method, (enum measure)((leading + i) % MEASURES)),
                     3, "");
        put_cell(into, all.relative_bias, 1, "%");
        for (size_t level = 0; level < request->level_count; level++)
            put_cell(into, all.coverage[level], 1, "%");
    }
    buffer_add_byte(into, '\n');
}

static void put_scores(struct buffer *into, const struct backtest_scores *scores,
                       const struct request *request)
{
    if (scores->series == 0) {
        buffer_add_text(into,
                        "  No series is long enough to be scored; try a shorter --horizon.\n");
        return;
    }
    const enum measure leading = backtest_leading_measure(scores);
    put_table(into, scores, request, leading);
    size_t best = 0;
    for (size_t method = 1; method < request->method_count; method++)
        best = scores->sums[method][leading] < scores->sums[best][leading] ? method : best;
    buffer_printf(into, "  By %s, %s%s beats the seasonal naive on %s of %s series.\n",
                  backtest_measure_name(leading), request->methods[best],
                  request->method_count > 1 ? " is the best of those listed, and" : "",
                  units_count(scores->wins[best][leading]).text,
                  units_count(scores->counted[leading]).text);
    if (leading == MEASURE_RMSSE)
        buffer_add_text(into, "  Most series are intermittent, where MASE and sMAPE would reward a "
                              "forecast of zero.\n");
}

bool backtest_write(const struct rundir *run, const struct request *request, struct buffer *summary,
                    struct error *error)
{
    struct backtest_scores scores;
    const bool ok = backtest_score(&scores, run, request, error) &&
                    write_file(run, FILE_BACKTEST, RESULT_BACKTEST, error) &&
                    write_file(run, FILE_SCORES, RESULT_SCORES, error);
    if (ok && run->ledger->counts[TASK_OK] > 0) {
        buffer_add_text(summary, "Backtest from ");
        words_count(summary, request->origins, "origin");
        buffer_add_text(summary, ", up to ");
        words_count(summary, request->horizon, "step");
        buffer_add_text(summary, " ahead: ");
        words_path(summary, run, FILE_BACKTEST);
        buffer_add_text(summary, " and ");
        words_path(summary, run, FILE_SCORES);
        buffer_add_byte(summary, '\n');
        put_scores(summary, &scores, request);
    }
    backtest_free(&scores);
    return ok;
}
