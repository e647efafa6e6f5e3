#include "cli/job_command.h"

#include <stdio.h>

#include "base/log.h"
#include "base/units.h"
#include "cli/notices.h"
#include "cli/progress.h"
#include "cli/startup.h"
#include "cli/stop.h"
#include "cli/summary.h"
#include "jobs/kinds.h"
#include "rundir/update.h"

/* There is one terminal, and notes must not land in the middle of its bar. */
static struct progress progress;
static bool reading_stopped;

struct watcher {
    struct observer observer;
    const struct startup *startup;
    struct buffer summary;
};

bool job_command_check(const struct options *options, struct error *error)
{
    if (!options->output)
        return error_set(error, "%s needs -o DIR, the folder for its results",
                         options->command->name);
    if (options->by && options->key)
        return error_set(error, "--by and --key do not go together: a group is named by --by");
    if (options->fresh && options->keep_results)
        return error_set(error, "--fresh and --keep-results do not go together");
    return true;
}

static json_t *describe(const struct startup *startup)
{
    json_t *about = json_copy(startup->about);
    json_t *command = json_array();
    for (size_t i = 0; i < startup->options->arguments.count; i++)
        json_array_append_new(command, text_to_json(startup->options->arguments.items[i]));
    json_object_set_new(about, "command", command);
    return about;
}

static bool stop_reading(void)
{
    return reading_stopped = stop_is_due();
}

struct table_options job_command_table(const struct options *options, const char *path)
{
    return (struct table_options){
        .path = path,
        .by = options->by,
        .key = options->key,
        .order = options->order,
        .seed_by = options->seed_by,
        .value = options->value,
        .separator = options->separator,
        .decimal = options->decimal,
        .skip = options->skip,
        .encoding = options->encoding,
        .date_format = options->date_format,
        .na = options->na.items,
        .na_count = options->na.count,
        .types = options->types.items,
        .type_count = options->types.count,
        .must_stop = stop_reading,
    };
}

static bool watch(struct observer *observer, const struct ledger *ledger)
{
    struct watcher *watcher = (struct watcher *)observer;
    const struct startup *startup = watcher->startup;
    if (!startup->options->quiet)
        progress_show(&progress, ledger);
    return !stop_is_due();
}

static bool may_wait(struct observer *observer)
{
    (void)observer;
    return !stop_is_due();
}

static void note(const struct notice *notice)
{
    progress_erase(&progress);
    log_note("%s", notices_word(notice).text);
}

static bool summarise(struct observer *observer, const struct rundir *run, double seconds,
                      const struct written *written, struct error *error)
{
    return summary_put(&((struct watcher *)observer)->summary, run, seconds, written, error);
}

static enum run_status update(struct watcher *watcher, struct notice *why)
{
    const struct startup *startup = watcher->startup;
    const struct options *options = startup->options;
    struct run_request request = {
        .folder = options->output,
        .job = startup->job,
        .kinds = job_kinds,
        .plan = {.job = {.seed = options->seed.value,
                         .timeout = options->timeout,
                         .memory = options->memory,
                         .retries = options->retries,
                         .recycle = options->recycle},
                 .retry_failed = options->retry_failed,
                 .max_failures = options->max_failures,
                 .observer = &watcher->observer},
        .seed_given = options->seed.given,
        .reps = options->reps,
        .about = describe(startup),
        .threads = (unsigned)options->threads,
        .rerun = options->rerun.items,
        .rerun_count = options->rerun.count,
        .join = options->join,
        .stays = !options->join,
        .fresh = options->fresh,
        .keep_results = options->keep_results,
        .exact_text = options->exact_text,
    };
    progress_begin(&progress);
    const enum run_status status = rundir_update(startup->farm, &request, why);
    progress_erase(&progress);
    json_decref(request.about);
    return status;
}

static int lead(const struct startup *startup)
{
    static const int exit_statuses[] = {[RUN_DONE] = EXIT_OK,
                                        [RUN_FAILURES] = EXIT_FAILURES,
                                        [RUN_REFUSED] = EXIT_USAGE,
                                        [RUN_STOPPED] = EXIT_RESUME,
                                        [RUN_BROKEN] = EXIT_RESUME};
    struct job *job = startup->job;
    struct watcher watcher = {{watch, may_wait, note, notices_word_changes, summarise},
                              .startup = startup};
    struct notice why = {0};
    stop_interrupt_waits(true);
    const bool opened = job->kind->open(job, &why.words);
    stop_interrupt_waits(false);
    enum run_status status = opened ? update(&watcher, &why) : RUN_REFUSED;
    if (reading_stopped || (!opened && stop_is_due()))
        status = RUN_STOPPED;
    if (status == RUN_STOPPED && !*startup->stop && stop_is_due())
        log_note("stopped by --walltime %s", units_duration(startup->options->walltime).text);
    else if (status == RUN_STOPPED)
        log_note("stopped by a signal");
    else if (status == RUN_REFUSED || status == RUN_BROKEN)
        note(&why);
    fputs(buffer_text(&watcher.summary), stdout);
    fflush(stdout);
    buffer_free(&watcher.summary);
    json_decref(why.changes);
    job->kind->close(job);
    return exit_statuses[status];
}

int job_command_run(const struct options *options, struct job *job)
{
    return startup_run(options, job, lead);
}
