#include "export/export.h"

#include <errno.h>
#include <unistd.h>

#include "export/summary.h"
#include "store/files.h"

/* `statuses` may be NULL. */
static bool add_tasks(struct ledger *ledger, struct sheet *results, struct statuses *statuses,
                      struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        const enum task_status status = ledger_status(ledger, task);
        const bool pending = status == TASK_PENDING;
        struct entry entry;
        if (!pending && !ledger_entry(ledger, task, &entry, error))
            return false;
        if (statuses && !statuses_add(statuses, task, pending ? NULL : &entry, error))
            return false;
        if (status == TASK_OK && !sheet_add(results, task, entry.outcome.value, error))
            return false;
    }
    return true;
}

static bool write_files(const struct rundir *run, struct exported *exported, struct error *error)
{
    struct sheet *results = &exported->results;
    struct statuses *statuses = &exported->statuses;
    if (!sheet_begin(results, run, exported->results_name, error))
        return false;
    bool ok = statuses_open(statuses, run, error);
    if (ok && !(ok = add_tasks(run->ledger, results, statuses, error)))
        statuses_discard(statuses);
    ok = ok && statuses_publish(statuses, error);
    if (ok && sheet_is_outgrown(results)) {
        sheet_restart(results);
        ok = add_tasks(run->ledger, results, NULL, error);
    }
    if (!ok)
        sheet_discard(results);
    return ok && sheet_publish(results, error);
}

static bool remove_file(const struct rundir *run, const char *name, struct error *error)
{
    const struct path path = path_join(run->folder, name);
    return unlink(path.text) == 0 || errno == ENOENT ||
           error_system(error, "cannot remove %s", path.text);
}

bool export_run(const struct rundir *run, double seconds, struct buffer *summary,
                struct error *error)
{
    const bool partial = run->ledger->counts[TASK_PENDING] > 0;
    struct exported exported = {.results_name = partial ? FILE_PARTIAL : FILE_RESULTS};
    /* Removed first, so that a stale results.csv never passes for a finished run's. */
    return remove_file(run, partial ? FILE_RESULTS : FILE_PARTIAL, error) &&
           write_files(run, &exported, error) &&
           (scores_holdout(run->manifest) > 0 ? scores_write(run, &exported.scores, error)
                                              : remove_file(run, FILE_SCORES, error)) &&
           summary_put(summary, run, seconds, &exported, error);
}
