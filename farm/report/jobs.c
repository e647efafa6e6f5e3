#include "report/jobs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "report/words.h"
#include "rundir/job_files.h"
#include "rundir/leases/occupancy.h"

enum { JOBS_PRINTED = 20 };

static const char *const state_names[] = {"running", "done", "stopped", "lost", "unknown"};

static enum job_state state_of(const struct rundir *run, bool live, const struct ledger_job *job)
{
    if (job->ended)
        return job->stopped ? JOB_IS_STOPPED : JOB_IS_DONE;
    if (job->stamp.job == 0)
        return JOB_IS_UNKNOWN;
    return live && occupancy_has_job(run->folder, job->stamp.job) ? JOB_IS_RUNNING : JOB_IS_LOST;
}

static int compare_starts(const void *first, const void *second)
{
    const struct ledger_job *a = ((const struct listed_job *)first)->job;
    const struct ledger_job *b = ((const struct listed_job *)second)->job;
    if (a->stamp.round != b->stamp.round)
        return a->stamp.round < b->stamp.round ? -1 : 1;
    return (a->round.started > b->round.started) - (a->round.started < b->round.started);
}

bool job_list_read(const struct rundir *run, bool live, struct job_list *list, struct error *error)
{
    const struct ledger *ledger = run->ledger;
    *list = (struct job_list){.items = calloc((size_t)ledger->job_count + 1, sizeof *list->items)};
    if (!list->items)
        return error_memory(error);
    for (; list->count < ledger->job_count; list->count++) {
        const struct ledger_job *job = &ledger->jobs[list->count];
        const enum job_state state = state_of(run, live, job);
        const double end = state == JOB_IS_RUNNING
                               ? clock_calendar()
                               : (double)(job->ended ? job->ended : job->last_finish) * 1e-9;
        const double seconds = fmax(end - (double)job->round.started * 1e-9, 0);
        list->items[list->count] = (struct listed_job){job, state, seconds};
        if (state == JOB_IS_RUNNING) {
            list->workers += job->round.workers;
            list->rate += seconds > 0 ? (double)job->results / seconds : 0;
        }
    }
    qsort(list->items, list->count, sizeof *list->items, compare_starts);
    return true;
}

static void put_job(struct buffer *into, const struct listed_job *item)
{
    const struct ledger_job *job = item->job;
    buffer_printf(into, "  %-7s process %" PRIu64 " on ", state_names[item->state],
                  job->stamp.process);
    text_put_line(into, bytes_of(job->stamp.host), SIZE_MAX);
    buffer_add_text(into, " with ");
    words_count(into, job->round.workers, "worker");
    buffer_add_text(into, ": ");
    words_count(into, job->results, "task");
    if (item->seconds > 0)
        buffer_printf(into, " in %s", units_duration(item->seconds).text);
    buffer_add_byte(into, '\n');
}

void job_list_put(struct buffer *into, const struct job_list *list)
{
    const struct listed_job *end = list->items + list->count;
    const struct listed_job *first = end;
    uint64_t counts[JOB_IS_UNKNOWN + 1] = {0};
    while (first > list->items && first[-1].job->stamp.job != 0 &&
           first[-1].job->stamp.round == end[-1].job->stamp.round)
        counts[(--first)->state]++;
    const uint64_t total = (uint64_t)(end - first);
    if (total < 2)
        return;
    words_count(into, total, "job");
    const char *separator = ":";
    for (enum job_state state = 0; state < JOB_IS_UNKNOWN; state++) {
        if (counts[state] == 0)
            continue;
        buffer_printf(into, "%s %s %s", separator, units_count(counts[state]).text,
                      state_names[state]);
        separator = ",";
    }
    buffer_add_byte(into, '\n');
    uint64_t printed = 0;
    for (enum job_state state = 0; state < JOB_IS_UNKNOWN; state++)
        for (const struct listed_job *item = first; item < end; item++)
            if (item->state == state && printed++ < JOBS_PRINTED)
                put_job(into, item);
    if (total > JOBS_PRINTED)
        buffer_printf(into, "  and %s more; --json lists them all\n",
                      units_count(total - JOBS_PRINTED).text);
}

json_t *job_list_json(const struct job_list *list)
{
    json_t *array = json_array();
    for (const struct listed_job *item = list->items; item < list->items + list->count; item++) {
        const struct ledger_job *job = item->job;
        /* clang-format off */
        json_array_append_new(array, json_pack("{ss sI sb ss so sI sI sI sI sf}",
            "id", job_name(job->stamp.job).text,
            "round", (json_int_t)job->stamp.round,
            "joined", job->stamp.joined,
            "state", state_names[item->state],
            "host", words_json(bytes_of(job->stamp.host), SIZE_MAX),
            "process", (json_int_t)job->stamp.process,
            "workers", (json_int_t)job->round.workers,
            "tasks", (json_int_t)job->results,
            "started", (json_int_t)(job->round.started / 1000000000),
            "seconds", item->seconds));
        /* clang-format on */
    }
    return array;
}
