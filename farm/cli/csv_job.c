#include "cli/csv_job.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/names.h"
#include "base/units.h"
#include "cli/progress.h"

/* There is one terminal, and notes must not land in the middle of its bar. */
static struct progress progress;

struct watcher {
    struct observer observer;
    const struct station *station;
    bool out_of_time;
};

bool csv_job_check(const struct options *options, struct error *error)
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

static bool lay_out(struct csv_job *job)
{
    const struct table_columns *columns = table_columns(job->table);
    job->layout = (struct layout){columns->count,  columns->names,       columns->count,
                                  columns->labels, columns->label_count, false};
    const size_t count = columns->label_count;
    job->names = calloc(count + 1, sizeof *job->names);
    job->labels = calloc(count + 1, sizeof *job->labels);
    if (!job->names || !job->labels)
        return false;
    if (!columns->grouped)
        return true;
    for (size_t i = 0; i < count; i++) {
        job->names[i] = columns->names[columns->labels[i]];
        job->labels[i] = i;
    }
    job->names[count] = "group";
    job->layout = (struct layout){count + 1, job->names, count, job->labels, count, false};
    return true;
}

static bool write_tasks(struct order *order, int fd, const char *name, struct error *error)
{
    struct csv_job *job = (struct csv_job *)order;
    struct tasklist_writer writer;
    struct table_task task;
    int more = 0;
    tasklist_begin(&writer, fd, name, &job->layout);
    if (!job->table)
        tasklist_add(&writer, &(struct row){0});
    while (job->table && (more = table_next(job->table, &task, error)) > 0)
        tasklist_add(&writer, &(struct row){task.identity, task.fields});
    if (job->table)
        table_close(job->table); /* before the ledger needs the memory */
    job->table = NULL;
    struct error failure;
    return tasklist_end(&writer, more < 0 ? &failure : error) && more == 0;
}

/* The columns that a flag names, spelled as in the file, so that another spelling is no change. */
static bool record_columns(const struct csv_job *job, const char *flag, const char *given,
                           struct error *error)
{
    if (!given)
        return true;
    const struct table_columns *columns = table_columns(job->table);
    struct buffer names = {0};
    const int one = names_find(columns->names, columns->count, given);
    for (const char *at = given; one < 0 && *at; at += *at == ',') {
        char name[1024];
        const size_t length = strcspn(at, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        const int index = names_find(columns->names, columns->count, name);
        buffer_printf(&names, "%s%s", at > given ? "," : "",
                      index < 0 ? name : columns->names[index]);
        at += length;
    }
    const int failed =
        json_object_set_new(job->order.settings, flag,
                            manifest_string(one >= 0 ? columns->names[one] : buffer_text(&names)));
    buffer_free(&names);
    return !failed || error_memory(error);
}

static json_t *describe(const struct station *station)
{
    json_t *about = json_copy(station->about);
    json_t *command = json_array();
    for (size_t i = 0; i < station->options->arguments.count; i++)
        json_array_append_new(command, manifest_string(station->options->arguments.items[i]));
    json_object_set_new(about, "command", command);
    return about;
}

bool csv_job_open(struct csv_job *job, const struct station *station, const char *path, bool series,
                  struct error *error)
{
    const struct options *options = station->options;
    *job = (struct csv_job){.station = station, .layout.positional = true};
    job->order = (struct order){
        .folder = options->output,
        .plan = {.job = {.seed = options->seed.value,
                         .timeout = options->timeout,
                         .memory = options->memory,
                         .retries = options->retries,
                         .recycle = options->recycle},
                 .retry_failed = options->retry_failed,
                 .max_failures = options->max_failures},
        .seed_given = options->seed.given,
        .reps = options->reps,
        .settings = json_object(),
        .about = describe(station),
        .write_tasks = write_tasks,
        .program = station->program,
        .threads = (unsigned)options->threads,
        .fresh = options->fresh,
        .keep_results = options->keep_results,
        .exact_text = options->exact_text,
    };
    if (!path)
        return true;
    const struct table_options reading = {
        .path = path,
        .by = options->by,
        .key = options->key,
        .order = options->order,
        .whole = series,
        .series = series,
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
    };
    return (job->table = table_open(&reading, error)) && (lay_out(job) || error_memory(error)) &&
           record_columns(job, "by", options->by, error) &&
           record_columns(job, "order", options->order, error) &&
           record_columns(job, "key", options->key, error);
}

static bool watch(struct observer *observer, const struct ledger *ledger)
{
    struct watcher *watcher = (struct watcher *)observer;
    const struct station *station = watcher->station;
    if (!station->options->quiet)
        progress_show(&progress, ledger);
    watcher->out_of_time = station->options->walltime > 0 &&
                           clock_seconds() - station->started >= station->options->walltime;
    return !watcher->out_of_time;
}

static void note(const char *text)
{
    progress_erase(&progress);
    log_note("%s", text);
}

int csv_job_run(struct csv_job *job)
{
    static const int exit_statuses[] = {[DRIVE_ALL_OK] = EXIT_OK,
                                        [DRIVE_SOME_FAILED] = EXIT_FAILURES,
                                        [DRIVE_REFUSED] = EXIT_USAGE,
                                        [DRIVE_STOPPED] = EXIT_RESUME,
                                        [DRIVE_BROKEN] = EXIT_RESUME};
    const struct station *station = job->station;
    struct watcher watcher = {{watch, note}, station, false};
    struct buffer summary = {0};
    struct error error;
    progress_begin(&progress);
    job->order.plan.observer = &watcher.observer;
    const enum drive_status status = drive(station->farm, &job->order, &summary, &error);
    job->order.plan.observer = NULL;
    progress_erase(&progress);
    if (status == DRIVE_STOPPED && watcher.out_of_time)
        log_note("stopped by --walltime %s", units_duration(station->options->walltime).text);
    else if (status == DRIVE_STOPPED)
        log_note("stopped by a signal");
    else if (status == DRIVE_REFUSED || status == DRIVE_BROKEN)
        note(error.text);
    fputs(buffer_text(&summary), stdout);
    fflush(stdout);
    buffer_free(&summary);
    return exit_statuses[status];
}

void csv_job_close(struct csv_job *job)
{
    if (job->table)
        table_close(job->table);
    json_decref(job->order.settings);
    json_decref(job->order.about);
    free(job->names);
    free(job->labels);
}
