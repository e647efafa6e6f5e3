#include "rundir/outputs/outputs.h"

#include "rundir/files.h"

/* `statuses` may be NULL. */
static bool add_tasks(struct ledger *ledger, struct results_csv *results,
                      struct status_csv *statuses, struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        const enum task_status status = ledger_status(ledger, task);
        const bool pending = status == TASK_PENDING;
        struct entry entry;
        if (!pending && !ledger_entry(ledger, task, &entry, error))
            return false;
        if (statuses && !status_csv_add(statuses, task, pending ? NULL : &entry, error))
            return false;
        if (status == TASK_OK && !results_csv_add(results, task, entry.outcome.value, error))
            return false;
    }
    return true;
}

static bool write_files(const struct rundir *run, struct written *written, struct error *error)
{
    struct results_csv *results = &written->results;
    struct status_csv *statuses = &written->statuses;
    if (!results_csv_begin(results, run, written->results_name, error))
        return false;
    bool ok = status_csv_open(statuses, run, error);
    if (ok && !(ok = add_tasks(run->ledger, results, statuses, error)))
        status_csv_discard(statuses);
    ok = ok && status_csv_publish(statuses, error);
    if (ok && results_csv_is_outgrown(results)) {
        results_csv_restart(results);
        ok = add_tasks(run->ledger, results, NULL, error);
    }
    if (!ok)
        results_csv_discard(results);
    return ok && results_csv_publish(results, error);
}

bool outputs_write(const struct rundir *run, const struct job_kind *kind, struct written *written,
                   struct error *error)
{
    const bool partial = run->ledger->counts[TASK_PENDING] > 0;
    *written = (struct written){.results_name = partial ? FILE_PARTIAL : FILE_RESULTS};
    /* Removed first, so that a stale file never passes for a finished run's. */
    const char *const stale[] = {partial ? FILE_RESULTS : FILE_PARTIAL, NULL};
    return file_remove_all(run->folder, stale, error) &&
           file_remove_all(run->folder, kind->files, error) && write_files(run, written, error) &&
           (!kind->write_files || kind->write_files(run, &written->kind_lines, error));
}
