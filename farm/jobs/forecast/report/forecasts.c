#include "jobs/forecast/report/forecasts.h"

#include <math.h>

#include "base/hash_map.h"
#include "base/names.h"
#include "jobs/forecast/doubtful.h"
#include "jobs/forecast/report/backtests.h"
#include "jobs/forecast/report/series.h"
#include "jobs/forecast/scores.h"
#include "report/top.h"
#include "report/words.h"

/* What the series may take of the page. */
enum { MOST_BYTES = 4 << 20 };

struct choice {
    const struct rundir *run;
    const char *match;
    struct buffer label;
    uint64_t matching;
    struct score_means means;
    uint64_t compared;
    uint64_t losing;
    uint64_t doubts[DOUBTS];
    struct buffer doubtful; /* the first tasks with each doubt */
    struct top worst;
    struct series_reader reader;
    struct hash_map added;
    json_t *series;
};

static bool test_match(struct choice *choice, uint64_t task, bool *matches, struct error *error)
{
    struct ledger *ledger = choice->run->ledger;
    *matches = true;
    if (!choice->match)
        return true;
    struct row row;
    if (!tasklist_row(ledger->list, task / ledger->reps, &row, error))
        return false;
    choice->label.size = 0;
    tasklist_label(ledger->list, task / ledger->reps, &row, &choice->label);
    *matches = names_contain(buffer_text(&choice->label), choice->match);
    return !choice->label.failed || error_memory(error);
}

static bool survey(struct choice *choice, struct error *error)
{
    struct ledger *ledger = choice->run->ledger;
    const struct request *request = choice->reader.request;
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        bool matches;
        if (!test_match(choice, task, &matches, error))
            return false;
        choice->matching += matches;
        if (ledger_status(ledger, task) != TASK_OK)
            continue;
        struct recorded_series series;
        if (!recorded_series(choice->run, request, task, &series, error))
            return false;
        const unsigned doubts = doubtful_bits(&series, request);
        for (enum doubt doubt = 0; doubt < DOUBTS; doubt++)
            if (doubts >> doubt & 1 && choice->doubts[doubt]++ < TOP_MOST && matches)
                put_word(&choice->doubtful, task);
        const struct comparison comparison = series_compare(&choice->reader, &series);
        scores_add(&choice->means, comparison.scores);
        choice->compared += isfinite(comparison.error);
        choice->losing += comparison.loses;
        if (matches && isfinite(comparison.error))
            top_offer(&choice->worst, task, comparison.error);
    }
    return true;
}

static bool add_series(struct choice *choice, uint64_t task, struct error *error)
{
    uint32_t *added = hash_map_at(&choice->added, hash_mix((struct hash){0}, task, 0));
    if (!added || (*added)++ > 0)
        return added || error_memory(error);
    json_t *series = series_read(&choice->reader, task, error);
    json_object_set_new(series, "position", json_integer((json_int_t)task));
    return series && (json_array_append_new(choice->series, series) == 0 || error_memory(error));
}

static bool choose(struct choice *choice, struct error *error)
{
    choice->reader.share = MOST_BYTES / (choice->matching + 1);
    struct top *worst = &choice->worst;
    for (size_t i = 0; i < worst->count; i++) {
        if (!add_series(choice, worst->items[i].task, error))
            return false;
        if (choice->reader.bytes > MOST_BYTES / 2)
            worst->count = i + 1;
    }
    for (struct cursor doubtful = cursor_on(buffer_bytes(&choice->doubtful));
         doubtful.left > 0 && choice->reader.bytes < MOST_BYTES;)
        if (!add_series(choice, cursor_word(&doubtful), error))
            return false;
    const uint64_t tasks = choice->run->ledger->tasks;
    for (uint64_t task = 0; task < tasks && choice->reader.bytes < MOST_BYTES; task++) {
        bool wanted;
        if (!test_match(choice, task, &wanted, error))
            return false;
        if (wanted && !add_series(choice, task, error))
            return false;
    }
    return true;
}

static json_t *list_doubts(const struct choice *choice)
{
    json_t *doubts = json_array();
    for (enum doubt doubt = 0; doubt < DOUBTS; doubt++)
        json_array_append_new(doubts, json_pack("{ss sI}", "words", doubts_describe(doubt),
                                                "series", (json_int_t)choice->doubts[doubt]));
    return doubts;
}

static json_t *describe(const struct rundir *run, const struct request *request,
                        const struct backtest_scores *backtest, const char *match,
                        struct error *error)
{
    struct choice choice = {.run = run,
                            .match = match,
                            .worst.room = TOP_MOST,
                            .reader = {run, request, backtest, .axes = json_object()},
                            .series = json_array()};
    json_t *object = NULL;
    if (survey(&choice, error) && choose(&choice, error)) {
        const struct score_means *means = &choice.means;
        /* clang-format off */
        object = json_pack("{sO? sb so? so s[o?o?o?o?] s[II] sI sI so? sI sI sO sO}",
            "settings", json_object_get(run->manifest, "settings"),
            "zoned", request->zoned,
            "backtest", backtest ? backtests_json(backtest, request) : NULL,
            "doubts", list_doubts(&choice),
            "scores", json_real(scores_mean(means, 0)), json_real(scores_mean(means, 1)),
                      json_real(scores_mean(means, 2)), json_real(scores_mean(means, 3)),
            "scored", (json_int_t)means->series[0], (json_int_t)means->series[1],
            "compared", (json_int_t)choice.compared,
            "losing", (json_int_t)choice.losing,
            "match", match ? words_json(bytes_of(match), SIZE_MAX) : NULL,
            "matching", (json_int_t)choice.matching,
            "worst", (json_int_t)choice.worst.count,
            "axes", choice.reader.axes,
            "series", choice.series);
        /* clang-format on */
        if (!object)
            error_memory(error);
    }
    json_decref(choice.series);
    json_decref(choice.reader.axes);
    series_reader_free(&choice.reader);
    buffer_free(&choice.label);
    buffer_free(&choice.doubtful);
    hash_map_free(&choice.added);
    return object;
}

json_t *forecasts_json(const struct rundir *run, const char *match, struct error *error)
{
    struct request request;
    if (!recorded_request(run, &request, error))
        return NULL;
    if (request.origins == 0)
        return describe(run, &request, NULL, match, error);
    struct backtest_scores scores;
    json_t *object = backtest_score(&scores, run, &request, error)
                         ? describe(run, &request, &scores, match, error)
                         : NULL;
    backtest_free(&scores);
    return object;
}

struct bytes forecasts_script(void)
{
    static const uint8_t script[] = {
#include "farm/jobs/forecast/report/backtests.js.inc"
#include "farm/jobs/forecast/report/forecasts.js.inc"
#include "farm/jobs/forecast/report/series.js.inc"
    };
    return (struct bytes){script, sizeof script};
}
