#include "jobs/forecast/report/forecasts.h"

#include <math.h>

#include "base/names.h"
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
    struct top worst;
    struct series_reader reader;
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
    const bool scored = scores_holdout(choice->run->manifest) > 0;
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        bool matches;
        if (!test_match(choice, task, &matches, error))
            return false;
        choice->matching += matches;
        if (!scored || ledger_status(ledger, task) != TASK_OK)
            continue;
        struct entry entry;
        double scores[SCORE_COUNT];
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        scores_read(entry.outcome.value, scores);
        scores_add(&choice->means, scores);
        const struct comparison comparison = series_compare(scores);
        choice->compared += isfinite(comparison.error);
        choice->losing += comparison.loses;
        if (matches && isfinite(comparison.error))
            top_offer(&choice->worst, task, comparison.error);
    }
    return true;
}

static bool add_series(struct choice *choice, uint64_t task, struct error *error)
{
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
    const uint64_t tasks = choice->run->ledger->tasks;
    for (uint64_t task = 0; task < tasks && choice->reader.bytes < MOST_BYTES; task++) {
        bool wanted;
        if (!test_match(choice, task, &wanted, error))
            return false;
        for (size_t i = 0; wanted && i < worst->count; i++)
            wanted = worst->items[i].task != task;
        if (wanted && !add_series(choice, task, error))
            return false;
    }
    return true;
}

json_t *forecasts_json(const struct rundir *run, const char *match, struct error *error)
{
    struct choice choice = {.run = run,
                            .match = match,
                            .worst.room = TOP_MOST,
                            .reader = {.run = run, .axes = json_object()},
                            .series = json_array()};
    json_t *object = NULL;
    if (survey(&choice, error) && choose(&choice, error)) {
        const struct score_means *means = &choice.means;
        /* clang-format off */
        object = json_pack("{sO? s[o?o?o?o?] s[II] sI sI so? sI sI sO sO}",
            "settings", json_object_get(run->manifest, "settings"),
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
    return object;
}

struct bytes forecasts_script(void)
{
    static const uint8_t script[] = {
#include "farm/jobs/forecast/report/forecasts.js.inc"
#include "farm/jobs/forecast/report/series.js.inc"
    };
    return (struct bytes){script, sizeof script};
}
