#include "export/scores.h"

#include <math.h>

#include "export/sheet.h"
#include "store/files.h"

static const char *const names[SCORE_COUNT] = {"smape", "mase", "naive_smape", "naive_mase"};

uint64_t scores_holdout(const json_t *manifest)
{
    const json_t *settings = json_object_get(manifest, "settings");
    const double holdout = json_number_value(json_object_get(settings, "holdout"));
    const bool forecast = strcmp(manifest_text(manifest, "kind"), "forecast") == 0;
    return forecast && holdout > 0 && holdout < 1e18 ? (uint64_t)holdout : 0;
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

static bool add_series(struct sheet *sheet, struct ledger *ledger, uint64_t task,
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
        row.failed ? error_memory(error) : sheet_add(sheet, task, buffer_bytes(&row), error);
    buffer_free(&row);
    return ok;
}

bool scores_write(const struct rundir *run, struct score_means *means, struct error *error)
{
    struct sheet sheet;
    if (!sheet_begin(&sheet, run, FILE_SCORES, error))
        return false;
    for (uint64_t task = 0; task < run->ledger->tasks; task++) {
        if (ledger_status(run->ledger, task) == TASK_OK &&
            !add_series(&sheet, run->ledger, task, means, error)) {
            sheet_discard(&sheet);
            return false;
        }
    }
    return sheet_publish(&sheet, error);
}
