#include "rundir/visit.h"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/container.h"
#include "rundir/chore.h"
#include "rundir/files.h"

static bool choose_seed(const struct visit *visit, struct error *error)
{
    struct run_request *request = visit->request;
    uint32_t drawn;
    if (request->seed_given)
        return true;
    if (visit->before && !request->fresh)
        request->plan.job.seed = json_integer_value(json_object_get(visit->before, "seed"));
    else if (request->plan.job.seed != 0)
        return true;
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
    json_object_set_new(manifest, "retry_failed", json_boolean(request->plan.retry_failed));
    if (job_program(request->job))
        json_object_set_new(manifest, "program", json_string(job_program(request->job)));
    return manifest;
}

bool visit_describe(struct visit *visit, struct error *error)
{
    struct run_request *request = visit->request;
    if (!choose_seed(visit, error))
        return false;
    visit->setup.size = 0;
    request->job->kind->put_setup(request->job, &visit->setup);
    request->plan.job.setup = (rankfarm_bytes){visit->setup.data, visit->setup.size};
    json_decref(visit->run.manifest);
    visit->run.manifest = make_manifest(request);
    return (visit->run.manifest && !visit->setup.failed) || error_memory(error);
}

bool visit_stamp(struct visit *visit, uint64_t run, uint64_t round, bool joined,
                 struct error *error)
{
    uint64_t drawn[2];
    if (getrandom(drawn, sizeof drawn, 0) < 0)
        return error_system(error, "cannot draw a random number");
    visit->stamp = (struct job_stamp){run ? run : drawn[0] | 1, round, drawn[1] | 1, joined,
                                      .process = (uint64_t)getpid()};
    gethostname(visit->stamp.host, sizeof visit->stamp.host - 1);
    return true;
}

/* Syncs a long list while it is being written, so that little is left for the end. It has opened
 * the file itself, so the draft still hears of every failure. */
struct early_sync {
    struct chore chore;
    int fd;
};

static void sync_early(struct chore *chore)
{
    fdatasync(CONTAINER_OF(chore, struct early_sync, chore)->fd);
}

static bool fill_draft(struct job *job, struct draft *tasks, struct error *error)
{
    struct early_sync sync = {.fd = open(tasks->scratch.text, O_WRONLY | O_CLOEXEC)};
    if (sync.fd < 0)
        return error_system(error, "cannot write %s", tasks->path.text);
    const bool ok = chore_start_every(&sync.chore, CHORE_SYNC_INTERVAL, sync_early, error) &&
                    job->kind->write_tasks(job, tasks->fd, tasks->path.text, error);
    chore_stop(&sync.chore);
    close(sync.fd);
    return ok;
}

bool visit_write_tasks(struct visit *visit, struct error *error)
{
    struct job *job = visit->request->job;
    struct draft *tasks = &visit->tasks;
    if (visit->has_tasks)
        return true;
    visit->has_tasks = draft_open(tasks, path_join(visit->request->folder, FILE_TASKS).text, error);
    return visit->has_tasks && fill_draft(job, tasks, error);
}

void visit_discard_tasks(struct visit *visit)
{
    if (visit->has_tasks)
        draft_discard(&visit->tasks);
    visit->has_tasks = false;
}

bool visit_open_ledger(struct visit *visit, const char *tasks, struct error *error)
{
    const struct run_request *request = visit->request;
    struct ledger *ledger =
        ledger_open_run(request->folder, tasks, visit->stamp.run, request->reps, error);
    if (!ledger)
        return false;
    ledger->stamp = visit->stamp;
    ledger_close(visit->run.ledger);
    visit->run.ledger = ledger;
    return true;
}

void visit_free(struct visit *visit)
{
    visit_discard_tasks(visit);
    rundir_close(&visit->run);
    json_decref(visit->before);
    buffer_free(&visit->setup);
    admission_end(&visit->admission);
}
