#include "rundir/opening.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "engine/direct.h"
#include "rundir/changes.h"
#include "rundir/checkpoint_file.h"
#include "rundir/files.h"
#include "rundir/inputs.h"
#include "rundir/job_files.h"
#include "rundir/log_names.h"
#include "rundir/output_log.h"
#include "rundir/outputs/receipt.h"
#include "rundir/provenance.h"
#include "rundir/rerun.h"

static bool is_resuming(const struct visit *visit)
{
    return visit->had_results && !visit->request->fresh;
}

static bool check_same_run(const struct visit *visit, struct notice *why)
{
    const struct run_request *request = visit->request;
    const struct observer *observer = request->plan.observer;
    json_t *manifest = visit->run.manifest;
    if (strcmp(member_text(visit->before, "kind"), request->job->kind->name) != 0)
        return notice_refuse(why, NOTICE_OTHER_KIND);
    json_t *kept = json_object_get(manifest, "kept_results");
    json_array_extend(kept, json_object_get(visit->before, "kept_results"));
    if (!(why->changes = changes_list(visit->before, manifest)))
        return error_memory(&why->words);
    if (json_array_size(why->changes) > 0 && !request->keep_results)
        return notice_refuse(why, NOTICE_CHANGED);
    inputs_resume(visit->before, manifest, request->folder, observer->note);
    if (json_array_size(why->changes) == 0)
        return true;
    observer->note(&(struct notice){NOTICE_KEPT, .changes = why->changes});
    json_array_append_new(kept,
                          json_pack("{s:I, s:o}", "time", (json_int_t)clock_calendar(), "changes",
                                    text_to_json(observer->word_changes(why->changes).text)));
    return true;
}

struct trial {
    struct direct_watcher watcher;
    struct observer *observer;
    bool stopped;
};

static bool watch_trial(struct direct_watcher *watcher, const char *reminder)
{
    struct trial *trial = (struct trial *)watcher;
    if (reminder) {
        struct notice notice = {0};
        error_set(&notice.words, "%s", reminder);
        trial->observer->note(&notice);
    }
    trial->stopped = !trial->observer->may_wait(trial->observer);
    return !trial->stopped;
}

/* Results are not discarded in favour of a script that does not even start. */
static bool check_job_starts(struct visit *visit, struct error *error)
{
    const struct run_request *request = visit->request;
    struct trial trial = {{watch_trial}, request->plan.observer, false};
    const rankfarm_job *job = &request->plan.job;
    struct direct direct;
    const bool ok = direct_open(
        &direct,
        &(struct supervisor_options){job_program(request->job), request->threads, DETACHED},
        &(struct rules){.seed = job->seed, .memory = job->memory},
        (struct bytes){job->setup.data, job->setup.size}, &trial.watcher, error);
    visit->stopped = trial.stopped;
    direct_close(&direct);
    return ok;
}

static bool number_round(struct visit *visit, struct error *error)
{
    const struct run_request *request = visit->request;
    const struct job_stamp *stamp = &visit->stamp;
    json_t *manifest = visit->run.manifest;
    if (!visit_stamp(visit, is_resuming(visit) ? manifest_id(visit->before) : 0,
                     manifest_round(visit->before) + 1, false, error))
        return false;
    json_t *rerun = json_array();
    for (size_t i = 0; i < request->rerun_count; i++)
        json_array_append_new(rerun, text_to_json(request->rerun[i]));
    json_object_set_new(manifest, "rerun", rerun);
    json_object_set_new(manifest, "id", json_string(job_name(stamp->run).text));
    json_object_set_new(manifest, "round", json_integer((json_int_t)stamp->round));
    json_object_set_new(manifest, "opener", json_string(job_name(stamp->job).text));
    return true;
}

static bool tidy_folder(struct visit *visit, struct error *error)
{
    if (!is_resuming(visit) && visit->had_results && !check_job_starts(visit, error))
        return false;
    if (!admission_holds_claim(&visit->admission, error))
        return false;
    folder_remove_drafts(&visit->folder);
    return is_resuming(visit) ? output_log_recover(visit->request->folder, error)
                              : folder_discard_results(&visit->folder, error);
}

static bool changes_nothing(const struct visit *visit)
{
    const struct run_request *request = visit->request;
    struct written written = {0};
    const bool same =
        request->rerun_count == 0 &&
        ledger_count_wanted(visit->run.ledger, request->plan.retry_failed) == 0 &&
        receipt_read(&visit->run, request->job->kind, buffer_bytes(&visit->setup), &written);
    buffer_free(&written.kind_lines);
    return same;
}

/* What was made from the results so far must not pass for this round's. */
static bool retire_outputs(struct visit *visit, struct error *error)
{
    const char *folder = visit->request->folder;
    if (!is_resuming(visit) || changes_nothing(visit))
        return true;
    if (!admission_holds_claim(&visit->admission, error))
        return false;
    rename(path_join(folder, FILE_RESULTS).text, path_join(folder, FILE_PARTIAL).text);
    return file_remove_all(folder, (const char *[]){FILE_REPORT, NULL}, error);
}

static bool replace_tasks(struct visit *visit, const char *log, struct error *error)
{
    if (!visit->has_tasks)
        return true;
    if (!log_names_update(log, visit->tasks.path.text, visit->tasks.scratch.text, error))
        return false;
    visit->has_tasks = false;
    return draft_publish(&visit->tasks, error);
}

/* Jobs of earlier rounds that wake up find their leases gone, and then the new manifest. */
static bool replace_files(struct visit *visit, struct error *error)
{
    const struct run_request *request = visit->request;
    const char *folder = request->folder;
    if (!admission_holds_claim(&visit->admission, error) ||
        !manifest_write(folder, visit->run.manifest, error) || !lease_files_clear(folder, error))
        return false;
    const struct path log = path_join(folder, FILE_OUTPUT);
    const int fd = open(log.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || close(fd) != 0)
        return error_system(error, "cannot write %s", log.text);
    const struct job_kind *kind = request->job->kind;
    return (!kind->write_shared ||
            kind->write_shared(request->job, path_join(folder, FILE_SHARED).text, error)) &&
           file_replace(path_join(folder, FILE_SETUP).text, buffer_bytes(&visit->setup), error) &&
           (!request->job->script_name ||
            file_replace(path_join(folder, FILE_SCRIPT).text, request->job->script, error)) &&
           replace_tasks(visit, log.text, error);
}

static bool drop_rows(struct ledger *ledger, const struct buffer *indices, struct error *error)
{
    const uint32_t *rows = (const uint32_t *)indices->data;
    const size_t count = indices->size / sizeof *rows;
    return ledger_drop(ledger, rows, count, error) &&
           checkpoint_drop_rows(ledger, rows, count, error);
}

/* Leaves a draft only if this job's list differs from the folder's, at `kept`. */
static bool draft_tasks(struct visit *visit, const char *kept, struct error *error)
{
    const struct job *job = visit->request->job;
    json_t *manifest = visit->run.manifest;
    provenance_record(manifest, job, kept);
    if (!provenance_is_same(visit->before, manifest)) {
        if (!visit_write_tasks(visit, error))
            return false;
        provenance_record(manifest, job, visit->tasks.scratch.text);
    }
    if (visit->has_tasks && file_equal(visit->tasks.scratch.text, kept))
        visit_discard_tasks(visit);
    return true;
}

/* In an order that leaves a folder that can be resumed, wherever it is cut off. Results are dropped
 * before the manifest accepts the script that is to replace them. */
static bool begin_round(struct visit *visit, struct error *error)
{
    const struct run_request *request = visit->request;
    const struct path kept = path_join(request->folder, FILE_TASKS);
    if (!draft_tasks(visit, kept.text, error))
        return false;
    const char *tasks = visit->has_tasks ? visit->tasks.scratch.text : kept.text;
    struct buffer rows = {0};
    const bool ok =
        rerun_find_rows(tasks, request->rerun, request->rerun_count, &rows, error) &&
        tidy_folder(visit, error) && visit_open_ledger(visit, tasks, error) &&
        retire_outputs(visit, error) &&
        (rows.size == 0 || !is_resuming(visit) || drop_rows(visit->run.ledger, &rows, error)) &&
        replace_files(visit, error);
    buffer_free(&rows);
    return ok;
}

bool opening_prepare(struct visit *visit, struct notice *why)
{
    struct error *error = &why->words;
    const char *folder = visit->request->folder;
    json_decref(visit->before);
    visit->before = NULL;
    if (folder_has_manifest(&visit->folder) && !(visit->before = manifest_read(folder, error)))
        return false;
    visit->had_results =
        visit->before && (ledger_has_results(folder) || checkpoint_exists(folder, 0));
    return visit_describe(visit, error) && number_round(visit, error) &&
           (!is_resuming(visit) || check_same_run(visit, why)) && begin_round(visit, error);
}
