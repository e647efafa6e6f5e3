#include "rundir/outputs/outputs.h"

#include "base/container.h"
#include "base/thread.h"
#include "rundir/files.h"

static bool add_results(struct ledger *ledger, struct results_csv *results, struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        struct entry entry;
        if (ledger_status(ledger, task) == TASK_OK &&
            !(ledger_entry(ledger, task, &entry, error) &&
              results_csv_add(results, task, entry.outcome.value, error)))
            return false;
    }
    return true;
}

static bool write_results(const struct rundir *run, struct written *written, struct error *error)
{
    struct results_csv *results = &written->results;
    if (!results_csv_begin(results, run, written->results_name, error))
        return false;
    bool ok = add_results(run->ledger, results, error);
    if (ok && results_csv_is_outgrown(results)) {
        results_csv_restart(results);
        ok = add_results(run->ledger, results, error);
    }
    if (!ok)
        results_csv_discard(results);
    return ok;
}

/* The workers are idle by now, so status.csv is written on one of their cores. */
struct status_writer {
    struct thread thread;
    struct status_csv *statuses;
    bool ok;
    struct error error;
};

static void write_statuses(struct thread *thread)
{
    struct status_writer *writer = CONTAINER_OF(thread, struct status_writer, thread);
    writer->ok = status_csv_write(writer->statuses, &writer->error);
}

/* results.csv appears last, since it tells others that the run is over. */
static bool write_files(const struct rundir *run, struct written *written, struct error *error)
{
    struct status_writer writer = {.statuses = &written->statuses};
    if (!status_csv_open(writer.statuses, run, error))
        return false;
    if (!thread_start(&writer.thread, write_statuses, error))
        return status_csv_discard(writer.statuses), false;
    const bool ok = write_results(run, written, error);
    thread_join(&writer.thread);
    if (ok && !writer.ok) {
        *error = writer.error;
        results_csv_discard(&written->results);
    }
    return ok && writer.ok && results_csv_publish(&written->results, error);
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
