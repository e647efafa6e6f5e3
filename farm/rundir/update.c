#include "rundir/update.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/units.h"
#include "engine/direct.h"
#include "rundir/changes.h"
#include "rundir/files.h"
#include "rundir/folder.h"
#include "rundir/inputs.h"
#include "rundir/job_files.h"
#include "rundir/log_names.h"

struct update {
    struct run_request *request;
    struct folder folder;
    struct buffer setup;
    json_t *before; /* the manifest that was there, if any */
    bool had_results;
    struct job_stamp stamp;
    struct rundir run;
};

#define NOTE(update, ...)                                                                          \
    do {                                                                                           \
        struct notice plain = {0};                                                                 \
        error_set(&plain.words, __VA_ARGS__);                                                      \
        (update)->request->plan.observer->note(&plain);                                            \
    } while (0)

static bool is_resuming(const struct update *update)
{
    return update->had_results && !update->request->fresh;
}

static bool choose_seed(const struct update *update, struct error *error)
{
    struct run_request *request = update->request;
    uint32_t drawn;
    if (request->seed_given)
        return true;
    if (update->before && !request->fresh)
        request->plan.job.seed = json_integer_value(json_object_get(update->before, "seed"));
    else if (getrandom(&drawn, sizeof drawn, 0) < 0)
        return error_system(error, "cannot draw a seed");
    else
        request->plan.job.seed = drawn % INT32_MAX + 1;
    return true;
}

static json_t *make_manifest(const struct run_request *request)
{
    const rankfarm_job *job = &request->plan.job;
    char hash[HASH_TEXT_SIZE];
    struct path here = {""};
    json_t *script = !request->job->script_name
                         ? json_null()
                         : json_pack("{s:o, s:s}", "name", text_to_json(request->job->script_name),
                                     "hash", hash_text(hash_bytes(request->job->script, 0), hash));
    json_t *settings = json_object();
    request->job->kind->add_settings(request->job, settings);
    json_t *manifest = json_pack(
        "{s:i, s:s, s:s, s:I, s:I, s:o, s:o, s:[], s:[], s:b, s:o, s:{s:i, s:f, s:I, s:I, s:I}}",
        "format", FORMAT_VERSION, "rankfarm", rankfarm_version(), "kind", request->job->kind->name,
        "seed", (json_int_t)job->seed, "reps", (json_int_t)request->reps, "settings", settings,
        "script", script, "sourced", "kept_results", "exact_text", request->exact_text,
        "working_folder", text_to_json(getcwd(here.text, sizeof here.text) ? here.text : ""),
        "limits", "threads", (int)request->threads, "timeout", job->timeout, "memory",
        (json_int_t)job->memory, "retries", (json_int_t)job->retries, "recycle",
        (json_int_t)job->recycle);
    json_object_update(manifest, request->about);
    if (job_program(request->job))
        json_object_set_new(manifest, "program", json_string(job_program(request->job)));
    return manifest;
}

static bool check_same_run(const struct update *update, struct notice *why)
{
    const struct run_request *request = update->request;
    const struct observer *observer = request->plan.observer;
    json_t *manifest = update->run.manifest;
    if (strcmp(member_text(update->before, "kind"), request->job->kind->name) != 0)
        return notice_refuse(why, NOTICE_OTHER_KIND);
    json_t *kept = json_object_get(manifest, "kept_results");
    json_array_extend(kept, json_object_get(update->before, "kept_results"));
    if (!(why->changes = changes_list(update->before, manifest)))
        return error_memory(&why->words);
    if (json_array_size(why->changes) > 0 && !request->keep_results)
        return notice_refuse(why, NOTICE_CHANGED);
    inputs_resume(update->before, manifest, request->folder, observer->note);
    if (json_array_size(why->changes) == 0)
        return true;
    observer->note(&(struct notice){NOTICE_KEPT, .changes = why->changes});
    json_array_append_new(kept,
                          json_pack("{s:I, s:o}", "time", (json_int_t)clock_calendar(), "changes",
                                    text_to_json(observer->word_changes(why->changes).text)));
    return true;
}

/* Results are not discarded in favour of a script that does not even start. */
static bool check_job_starts(const struct run_request *request, struct error *error)
{
    const rankfarm_job *job = &request->plan.job;
    struct direct direct;
    const bool ok = direct_open(
        &direct,
        &(struct supervisor_options){job_program(request->job), request->threads, DETACHED},
        &(struct rules){.seed = job->seed, .memory = job->memory},
        (struct bytes){job->setup.data, job->setup.size}, error);
    direct_close(&direct);
    return ok;
}

/* In an order that leaves a folder that can be resumed, wherever it is cut off. */
static bool replace_files(const struct update *update, struct error *error)
{
    const struct run_request *request = update->request;
    const char *folder = request->folder;
    const rankfarm_bytes setup = request->plan.job.setup;
    if (is_resuming(update))
        rename(path_join(folder, FILE_RESULTS).text, path_join(folder, FILE_PARTIAL).text);
    else if ((update->had_results && !check_job_starts(request, error)) ||
             !folder_discard_results(&update->folder, error))
        return false;
    if (!manifest_write(folder, update->run.manifest, error))
        return false;
    const struct path log = path_join(folder, FILE_OUTPUT);
    const int fd = open(log.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || close(fd) != 0)
        return error_system(error, "cannot write %s", log.text);
    const struct job_kind *kind = request->job->kind;
    if (kind->write_shared &&
        !kind->write_shared(request->job, path_join(folder, FILE_SHARED).text, error))
        return false;
    return file_replace(path_join(folder, FILE_SETUP).text, (struct bytes){setup.data, setup.size},
                        error) &&
           (!request->job->script_name ||
            file_replace(path_join(folder, FILE_SCRIPT).text, request->job->script, error));
}

static bool number_round(struct update *update, struct error *error)
{
    uint64_t drawn[2];
    struct job_stamp *stamp = &update->stamp;
    if (getrandom(drawn, sizeof drawn, 0) < 0)
        return error_system(error, "cannot draw a random number");
    const uint64_t id = is_resuming(update) ? manifest_id(update->before) : 0;
    *stamp = (struct job_stamp){id ? id : drawn[0] | 1, manifest_round(update->before) + 1,
                                drawn[1] | 1, .process = (uint64_t)getpid()};
    gethostname(stamp->host, sizeof stamp->host - 1);
    json_object_set_new(update->run.manifest, "id", json_string(job_name(stamp->run).text));
    json_object_set_new(update->run.manifest, "round", json_integer((json_int_t)stamp->round));
    return true;
}

static struct ledger *open_ledger(const struct update *update, struct error *error)
{
    const char *folder = update->request->folder;
    struct ledger *ledger = ledger_open_run(folder, path_join(folder, FILE_TASKS).text,
                                            update->stamp.run, update->request->reps, error);
    if (ledger)
        ledger->stamp = update->stamp;
    return ledger;
}

static bool prepare(struct update *update, struct notice *why)
{
    struct error *error = &why->words;
    struct run_request *request = update->request;
    if (folder_has_manifest(&update->folder) &&
        !(update->before = manifest_read(request->folder, error)))
        return false;
    update->had_results = update->before && ledger_has_results(request->folder);
    if (!choose_seed(update, error))
        return false;
    request->job->kind->put_setup(request->job, &update->setup);
    request->plan.job.setup = (rankfarm_bytes){update->setup.data, update->setup.size};
    if (update->setup.failed || !(update->run.manifest = make_manifest(request)))
        return error_memory(error);
    struct draft tasks;
    if (!number_round(update, error) || (is_resuming(update) && !check_same_run(update, why)) ||
        !draft_open(&tasks, path_join(request->folder, FILE_TASKS).text, error))
        return false;
    if (!request->job->kind->write_tasks(request->job, tasks.fd, tasks.path.text, error) ||
        !replace_files(update, error) ||
        !log_names_update(path_join(request->folder, FILE_OUTPUT).text, tasks.path.text,
                          tasks.scratch.text, error)) {
        draft_discard(&tasks);
        return false;
    }
    return draft_publish(&tasks, error) && (update->run.ledger = open_ledger(update, error));
}

static void announce(const struct update *update, int workers)
{
    const struct run_request *request = update->request;
    const struct ledger *ledger = update->run.ledger;
    struct error words;
    if (rundir_damage(&update->run, &words))
        NOTE(update, "%s", words.text);
    if (request->quiet)
        return;
    const uint64_t failed = ledger_failures(ledger);
    const uint64_t left = ledger->counts[TASK_PENDING] + (request->plan.retry_failed ? failed : 0);
    if (left == 0) {
        if (failed > 0)
            request->plan.observer->note(
                &(struct notice){NOTICE_ONLY_FAILED, .folder = request->folder});
        else
            NOTE(update, "nothing is left to run in %s", request->folder);
        return;
    }
    if (left < ledger->tasks)
        error_set(&words, "resuming %s: %s of %s tasks to run", request->folder,
                  units_count(left).text, units_count(ledger->tasks).text);
    else
        error_set(&words, "%s task%s", units_count(left).text, left == 1 ? "" : "s");
    const struct error start = words;
    NOTE(update, "%.1000s on %d worker%s, seed %" PRId64, start.text, workers,
         workers == 1 ? "" : "s", request->plan.job.seed);
}

static bool write_outputs(struct update *update, bool summarised, double started,
                          struct error *error)
{
    const struct run_request *request = update->request;
    struct observer *observer = request->plan.observer;
    if (!claim_held(update->folder.claim, error))
        return false;
    /* After a failed write, the ledger counts results that the journal does not hold. */
    if (update->run.ledger->journal.cause) {
        ledger_close(update->run.ledger);
        if (!(update->run.ledger = open_ledger(update, error)))
            return false;
    }
    struct written written;
    const bool ok =
        outputs_write(&update->run, request->job->kind, &written, error) &&
        (!summarised || !observer->summarise ||
         observer->summarise(observer, &update->run, clock_seconds() - started, &written, error));
    buffer_free(&written.kind_lines);
    return ok;
}

static enum run_status run_and_write(rankfarm_farm *farm, struct update *update,
                                     struct error *error)
{
    const double started = clock_seconds();
    announce(update, rankfarm_farm_workers(farm));
    const enum run_status status =
        round_run(farm, &update->run, update->folder.claim, &update->request->plan, error);
    if (status == RUN_REFUSED && update->run.ledger->entries == 0)
        return status;
    struct error failure;
    const bool written = write_outputs(update, status != RUN_REFUSED, started, &failure);
    if (status == RUN_REFUSED)
        return status;
    if (!written) {
        const struct error cause = status == RUN_BROKEN ? *error : failure;
        error_set(error, "%.1900s. Recorded results are kept, and the same command resumes",
                  cause.text);
        return RUN_BROKEN;
    }
    const struct ledger *ledger = update->run.ledger;
    if (status == RUN_FAILURES)
        NOTE(update, "%s", error->text);
    else if (status != RUN_DONE &&
             (ledger->counts[TASK_PENDING] > 0 || ledger->round_entries < ledger->round.planned))
        return status;
    return ledger_failures(ledger) > 0 ? RUN_FAILURES : RUN_DONE;
}

enum run_status rundir_update(rankfarm_farm *farm, struct run_request *request, struct notice *why)
{
    struct update update = {request, .folder = {request->folder, request->kinds},
                            .run.folder = request->folder};
    enum run_status status = RUN_REFUSED;
    why->folder = request->folder;
    if (folder_claim(&update.folder, request->plan.observer->note, why) && prepare(&update, why))
        status = run_and_write(farm, &update, &why->words);
    const bool empty =
        !update.had_results && (!update.run.ledger || update.run.ledger->entries == 0);
    rundir_close(&update.run);
    json_decref(update.before);
    buffer_free(&update.setup);
    folder_release(&update.folder, status == RUN_REFUSED && empty);
    return status;
}
