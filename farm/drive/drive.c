#include "drive/drive.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/units.h"
#include "drive/changes.h"
#include "drive/folder.h"
#include "export/export.h"
#include "host/solo.h"
#include "store/files.h"

struct driving {
    struct order *order;
    struct folder folder;
    json_t *before; /* the manifest that was there, if any */
    bool had_results;
    struct rundir run;
};

#define NOTE(driving, ...)                                                                         \
    do {                                                                                           \
        struct error words;                                                                        \
        error_set(&words, __VA_ARGS__);                                                            \
        (driving)->order->plan.observer->note(words.text);                                         \
    } while (0)

static bool is_resuming(const struct driving *driving)
{
    return driving->had_results && !driving->order->fresh;
}

static bool choose_seed(const struct driving *driving, struct error *error)
{
    struct order *order = driving->order;
    uint32_t drawn;
    if (order->seed_given)
        return true;
    if (driving->before && !order->fresh)
        order->plan.job.seed = json_integer_value(json_object_get(driving->before, "seed"));
    else if (getrandom(&drawn, sizeof drawn, 0) < 0)
        return error_system(error, "cannot draw a seed");
    else
        order->plan.job.seed = drawn % INT32_MAX + 1;
    return true;
}

static json_t *make_manifest(const struct order *order)
{
    const rankfarm_job *job = &order->plan.job;
    char hash[HASH_TEXT_SIZE];
    struct path here = {""};
    json_t *script = !order->script_name
                         ? json_null()
                         : json_pack("{s:o, s:s}", "name", manifest_string(order->script_name),
                                     "hash", hash_text(hash_bytes(order->script, 0), hash));
    json_t *manifest = json_pack(
        "{s:i, s:s, s:s, s:I, s:I, s:O, s:o, s:[], s:[], s:b, s:o, s:{s:i, s:f, s:I, s:I, s:I}}",
        "format", FORMAT_VERSION, "rankfarm", rankfarm_version(), "kind", order->kind, "seed",
        (json_int_t)job->seed, "reps", (json_int_t)order->reps, "settings", order->settings,
        "script", script, "sourced", "kept_results", "exact_text", order->exact_text,
        "working_folder", manifest_string(getcwd(here.text, sizeof here.text) ? here.text : ""),
        "limits", "threads", (int)order->threads, "timeout", job->timeout, "memory",
        (json_int_t)job->memory, "retries", (json_int_t)job->retries, "recycle",
        (json_int_t)job->recycle);
    json_object_update(manifest, order->about);
    if (order->program)
        json_object_set_new(manifest, "program", json_string(order->program));
    return manifest;
}

static bool check_same_run(const struct driving *driving, struct error *error)
{
    const struct order *order = driving->order;
    json_t *manifest = driving->run.manifest;
    const bool from_r = strcmp(order->kind, "r") == 0;
    if (strcmp(manifest_text(driving->before, "kind"), order->kind) != 0)
        return error_set(error, "%s holds the results of another kind of command; use %s",
                         order->folder,
                         from_r ? "another dir" : "--fresh to start again, or another -o");
    json_t *kept = json_object_get(manifest, "kept_results");
    json_array_extend(kept, json_object_get(driving->before, "kept_results"));

    struct buffer changes = {0};
    changes_list(driving->before, manifest, &changes);
    const bool ok = changes.size == 0 || order->keep_results;
    if (!ok) {
        error_set(error, "%.1000s since %s was started; use %s", buffer_text(&changes),
                  order->folder,
                  from_r ? "fresh = TRUE to start again, keep_results = TRUE to go on with the "
                           "results so far, or another dir"
                         : "--fresh to start again, --keep-results to go on with the results so "
                           "far, or another -o");
    } else if (changes.size > 0) {
        NOTE(driving, "%.1000s; the results so far are kept, and run.json records that",
             buffer_text(&changes));
        json_array_append_new(kept, json_pack("{s:I, s:o}", "time", (json_int_t)clock_calendar(),
                                              "changes", manifest_string(buffer_text(&changes))));
    }
    buffer_free(&changes);
    return ok;
}

/* Results are not discarded in favour of a script that does not even start. */
static bool check_job_starts(const struct order *order, struct error *error)
{
    const rankfarm_job *job = &order->plan.job;
    struct solo solo;
    const bool ok =
        solo_open(&solo, &(struct host_options){order->program, order->threads, DETACHED},
                  &(struct rules){.seed = job->seed, .memory = job->memory},
                  (struct bytes){job->setup.data, job->setup.size}, error);
    solo_close(&solo);
    return ok;
}

/* In an order that leaves a folder that can be resumed, wherever it is cut off. */
static bool replace_files(const struct driving *driving, struct error *error)
{
    const struct order *order = driving->order;
    const char *folder = order->folder;
    const rankfarm_bytes setup = order->plan.job.setup;
    if (is_resuming(driving))
        rename(path_join(folder, FILE_RESULTS).text, path_join(folder, FILE_PARTIAL).text);
    else if ((driving->had_results && !check_job_starts(order, error)) ||
             !folder_discard_results(&driving->folder, error))
        return false;
    if (!manifest_write(folder, driving->run.manifest, error))
        return false;
    const struct path log = path_join(folder, FILE_OUTPUT);
    const int fd = open(log.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || close(fd) != 0)
        return error_system(error, "cannot write %s", log.text);
    return file_replace(path_join(folder, FILE_SETUP).text, (struct bytes){setup.data, setup.size},
                        error) &&
           (!order->script_name ||
            file_replace(path_join(folder, FILE_SCRIPT).text, order->script, error));
}

static bool prepare(struct driving *driving, struct error *error)
{
    struct order *order = driving->order;
    if (folder_has_manifest(&driving->folder) &&
        !(driving->before = manifest_read(order->folder, error)))
        return false;
    driving->had_results = driving->before && ledger_has_results(order->folder);
    if (!choose_seed(driving, error))
        return false;
    if (!(driving->run.manifest = make_manifest(order)))
        return error_memory(error);
    struct draft tasks;
    if ((is_resuming(driving) && !check_same_run(driving, error)) ||
        !draft_open(&tasks, path_join(order->folder, FILE_TASKS).text, error))
        return false;
    if (!order->write_tasks(order, tasks.fd, tasks.path.text, error) ||
        !replace_files(driving, error)) {
        draft_discard(&tasks);
        return false;
    }
    return draft_publish(&tasks, error) &&
           (driving->run.ledger = ledger_open(order->folder, order->reps, error));
}

static void announce(const struct driving *driving, int workers)
{
    const struct order *order = driving->order;
    const struct ledger *ledger = driving->run.ledger;
    struct error words;
    if (rundir_damage(&driving->run, &words))
        order->plan.observer->note(words.text);
    if (order->quiet)
        return;
    const uint64_t failed = ledger_failures(ledger);
    const uint64_t left = ledger->counts[TASK_PENDING] + (order->plan.retry_failed ? failed : 0);
    if (left == 0) {
        NOTE(driving, "nothing is left to run in %s%s", order->folder,
             failed > 0 ? "; --retry-failed runs the failed tasks again" : "");
        return;
    }
    if (left < ledger->tasks)
        error_set(&words, "resuming %s: %s of %s tasks to run", order->folder,
                  units_count(left).text, units_count(ledger->tasks).text);
    else
        error_set(&words, "%s task%s", units_count(left).text, left == 1 ? "" : "s");
    const struct error start = words;
    NOTE(driving, "%.1000s on %d worker%s, seed %" PRId64, start.text, workers,
         workers == 1 ? "" : "s", order->plan.job.seed);
}

static enum drive_status run_and_export(rankfarm_farm *farm, struct driving *driving,
                                        struct buffer *summary, struct error *error)
{
    const struct ledger *ledger = driving->run.ledger;
    const double started = clock_seconds();
    announce(driving, rankfarm_farm_workers(farm));
    claim_sync_journal(driving->folder.claim);
    const enum round_end end =
        round_run(farm, &driving->run, driving->folder.claim, &driving->order->plan, error);
    if (end == ROUND_REFUSED && ledger->entries == 0)
        return DRIVE_REFUSED;

    /* After a failed write, the ledger counts results that the journal does not hold. */
    struct error failure;
    bool exported = claim_held(driving->folder.claim, &failure);
    if (exported && ledger->journal.cause) {
        ledger_close(driving->run.ledger);
        ledger = driving->run.ledger =
            ledger_open(driving->order->folder, driving->order->reps, &failure);
    }
    exported = exported && ledger &&
               export_run(&driving->run, clock_seconds() - started, summary, &failure);
    if (end == ROUND_REFUSED) {
        summary->size = 0;
        return DRIVE_REFUSED;
    }
    if (!exported) {
        error_set(error, "%s. Recorded results are kept, and the same command resumes",
                  end == ROUND_BROKEN ? error->text : failure.text);
        return DRIVE_BROKEN;
    }
    if (end == ROUND_TOO_MANY)
        driving->order->plan.observer->note(error->text);
    else if (end != ROUND_DONE &&
             (ledger->counts[TASK_PENDING] > 0 || ledger->round_entries < ledger->round.planned))
        return end == ROUND_STOPPED ? DRIVE_STOPPED : DRIVE_BROKEN;
    return ledger_failures(ledger) > 0 ? DRIVE_SOME_FAILED : DRIVE_ALL_OK;
}

enum drive_status drive(rankfarm_farm *farm, struct order *order, struct buffer *summary,
                        struct error *error)
{
    struct driving driving = {order, .run.folder = order->folder};
    enum drive_status status = DRIVE_REFUSED;
    if (folder_claim(&driving.folder, order->folder, order->plan.observer->note, error) &&
        prepare(&driving, error))
        status = run_and_export(farm, &driving, summary, error);
    const bool empty =
        !driving.had_results && (!driving.run.ledger || driving.run.ledger->entries == 0);
    rundir_close(&driving.run);
    json_decref(driving.before);
    folder_release(&driving.folder, status == DRIVE_REFUSED && empty);
    return status;
}
