#include "jobs/forecast/scores.h"

#include <math.h>

#include "base/units.h"
#include "report/words.h"
#include "rundir/outputs/results_csv.h"

static const char *const names[SCORE_COUNT] = {"smape", "mase", "naive_smape", "naive_mase"};

uint64_t scores_holdout(const json_t *manifest)
{
    const json_t *settings = json_object_get(manifest, "settings");
    const double holdout = json_number_value(json_object_get(settings, "holdout"));
    return holdout > 0 && holdout < 1e18 ? (uint64_t)holdout : 0;
}

void scores_read(struct bytes result, double scores[SCORE_COUNT])
{
    for (size_t i = 0; i < SCORE_COUNT; i++)
        scores[i] = value_na();
    struct cursor cursor = cursor_on(result);
    struct value value;
    struct value numbers;
    struct value labels;
    if (!value_read(&cursor, &value) || !value_attribute(&value, "scores", &numbers) ||
        numbers.type != VALUE_DOUBLE || !value_attribute(&numbers, "names", &labels) ||
        labels.type != VALUE_TEXT)
        return;
    cursor = cursor_on(labels.items);
    for (size_t at = 0; at < numbers.length; at++) {
        const struct bytes label = value_next_text(&cursor, NULL);
        for (size_t i = 0; i < SCORE_COUNT; i++)
            if (bytes_equal(label, bytes_of(names[i])))
                scores[i] = value_double_at(&numbers, at);
    }
}

void scores_add(struct score_means *means, const double scores[SCORE_COUNT])
{
    for (size_t i = 0; i < SCORE_MEASURES; i++) {
        if (!isfinite(scores[i]) || !isfinite(scores[i + SCORE_MEASURES]))
            continue;
        means->series[i]++;
        means->sums[i] += scores[i];
        means->sums[i + SCORE_MEASURES] += scores[i + SCORE_MEASURES];
    }
}

double scores_mean(const struct score_means *means, size_t score)
{
    const uint64_t series = means->series[score % SCORE_MEASURES];
    return series > 0 ? means->sums[score] / (double)series : NAN;
}

static bool add_series(struct results_csv *file, struct ledger *ledger, uint64_t task,
                       struct score_means *means, struct error *error)
{
    struct entry entry;
    if (!ledger_entry(ledger, task, &entry, error))
        return false;
    double scores[SCORE_COUNT];
    scores_read(entry.outcome.value, scores);
    scores_add(means, scores);
    struct buffer row = {0};
    value_begin(&row, VALUE_DOUBLE, SCORE_COUNT, true);
    buffer_add(&row, scores, sizeof scores);
    value_end_named(&row, names, SCORE_COUNT);
    const bool ok =
        row.failed ? error_memory(error) : results_csv_add(file, task, buffer_bytes(&row), error);
    buffer_free(&row);
    return ok;
}

static void put_scores(struct buffer *into, const struct rundir *run,
                       const struct score_means *means)
{
    static const char *const labels[SCORE_MEASURES] = {"sMAPE", "MASE"};
    buffer_add_text(into, "Scores on the last ");
    words_count(into, scores_holdout(run->manifest), "point");
    buffer_add_text(into, ": ");
    words_path(into, run, FILE_SCORES);
    buffer_add_byte(into, '\n');
    for (size_t i = 0; i < SCORE_MEASURES; i++)
        if (means->series[i] > 0)
            buffer_printf(into, "  mean %s %.3f, seasonal naive %.3f (%s series)\n", labels[i],
                          scores_mean(means, i), scores_mean(means, i + SCORE_MEASURES),
                          units_count(means->series[i]).text);
}

bool scores_write(const struct rundir *run, struct buffer *summary, struct error *error)
{
    if (scores_holdout(run->manifest) == 0)
        return true;
    struct score_means means = {0};
    struct results_csv file;
    if (!results_csv_begin(&file, run, FILE_SCORES, error))
        return false;
    for (uint64_t task = 0; task < run->ledger->tasks; task++) {
        if (ledger_status(run->ledger, task) == TASK_OK &&
            !add_series(&file, run->ledger, task, &means, error)) {
            results_csv_discard(&file);
            return false;
        }
    }
    if (run->ledger->counts[TASK_OK] > 0)
        put_scores(summary, run, &means);
    return results_csv_publish(&file, error);
}
