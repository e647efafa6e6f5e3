#include "cli/summary.h"

#include "base/text.h"
#include "base/units.h"
#include "report/words.h"
#include "rundir/files.h"

enum { FAILURES_SHOWN = 3, LONGEST_WARNING = 160 };

static bool put_warnings(struct buffer *into, const struct rundir *run,
                         const struct status_csv *statuses, struct error *error)
{
    struct entry entry;
    if (statuses->warned == 0)
        return true;
    words_count(into, statuses->warned, "task");
    buffer_printf(into, " finished with warnings%s", statuses->warned > 1 ? ", such as " : ", in ");
    if (!words_task(into, run, statuses->first_warned, error) ||
        !ledger_entry(run->ledger, statuses->first_warned, &entry, error))
        return false;
    buffer_add_text(into, ": ");
    text_put_line(into, entry.outcome.message, LONGEST_WARNING);
    buffer_add_byte(into, '\n');
    return true;
}

static bool put_no_tables(struct buffer *into, const struct rundir *run,
                          const struct results_csv *results, struct error *error)
{
    if (results->no_tables == 0)
        return true;
    words_count(into, results->no_tables, "task");
    buffer_printf(into, " returned a value that is no table (%s",
                  results->no_tables > 1 ? "such as " : "");
    if (!words_task(into, run, results->first_no_table, error))
        return false;
    buffer_add_text(into, "). Such values have no row; farm_values() reads them in R.\n");
    return true;
}

static void put_notes(struct buffer *into, const struct written *written)
{
    const struct results_csv *results = &written->results;
    if (results->too_wide > 0) {
        words_count(into, results->too_wide, "task");
        buffer_printf(into,
                      " got no row, because the tasks return over %s different column names; "
                      "farm_values() reads the values in R.\n",
                      units_count(COLUMNS_MOST_SPARE).text);
    }
    const uint64_t guarded = results->guard.guarded + written->statuses.guard.guarded;
    if (guarded > 0) {
        words_count(into, guarded, "cell");
        buffer_add_text(into, " that a spreadsheet would run as a formula got a leading '; "
                              "--exact-text turns that off.\n");
    }
}

static void put_files(struct buffer *into, const struct rundir *run, const struct written *written)
{
    if (ledger_failures(run->ledger) > 0) {
        buffer_add_text(into, "Messages are in ");
        words_path(into, run, FILE_STATUS);
        buffer_add_text(into, ", and tracebacks in ");
        words_path(into, run, FILE_OUTPUT);
        buffer_add_text(into, ".\n");
    }
    buffer_add_bytes(into, buffer_bytes(&written->kind_lines));
    const bool partial = run->ledger->counts[TASK_PENDING] > 0;
    buffer_add_text(into, partial ? "Results so far: " : "Results: ");
    words_path(into, run, written->results_name);
    buffer_add_text(into, " (");
    words_count(into, written->results.rows, "row");
    buffer_add_text(into, ")\n");
    const bool rerun = json_array_size(json_object_get(run->manifest, "rerun")) > 0;
    if (partial)
        buffer_printf(into, "Run the same command %s to resume.\n",
                      rerun ? "without --rerun" : "again");
}

bool summary_put(struct buffer *into, const struct rundir *run, double seconds,
                 const struct written *written, struct error *error)
{
    words_counts(into, run->ledger);
    buffer_printf(into, " (%s)\n", units_duration(seconds).text);
    if (!words_failures(into, run, FAILURES_SHOWN, error) ||
        !put_warnings(into, run, &written->statuses, error) ||
        !put_no_tables(into, run, &written->results, error))
        return false;
    put_notes(into, written);
    put_files(into, run, written);
    return !into->failed || error_memory(error);
}
