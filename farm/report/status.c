#include "report/status.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "report/jobs.h"
#include "report/running.h"
#include "report/words.h"

enum { FAILURES_PRINTED = 10 };

/* Of the latest round. What is not known yet is NaN. */
struct pace {
    uint64_t workers;
    double seconds;
    double rate; /* tasks a second */
    double seconds_left;
};

/* Jobs come and go, so only those that are running say how fast the rest will go. */
static struct pace measure_pace(const struct ledger *ledger, bool live, struct running_list running,
                                const struct job_list *jobs)
{
    struct pace pace = {jobs->workers > 0 ? jobs->workers : ledger->round.workers, NAN, NAN, NAN};
    if (ledger->rounds == 0 || (!live && ledger->round_entries == 0))
        return pace;
    const double end = live ? clock_calendar() : (double)ledger->last_finish * 1e-9;
    pace.seconds = fmax(end - (double)ledger->round.started * 1e-9, 0);
    if (jobs->rate > 0)
        pace.rate = jobs->rate;
    else if (ledger->round_entries > 0 && pace.seconds > 0)
        pace.rate = (double)ledger->round_entries / pace.seconds;
    /* With --retry-failed a round has more to do than what is pending. */
    const double planned = live ? (double)ledger->round.planned - (double)ledger->round_entries : 0;
    pace.seconds_left =
        running_seconds_left(running, fmax((double)ledger->counts[TASK_PENDING], planned),
                             pace.rate, (double)pace.workers);
    return pace;
}

static const char *state_name(const struct ledger *ledger, bool live)
{
    return live ? "running" : ledger->counts[TASK_PENDING] > 0 ? "stopped" : "finished";
}

static void put_pace(struct buffer *into, const struct ledger *ledger, bool live, struct pace pace)
{
    if (isnan(pace.seconds))
        return;
    buffer_printf(into, "%s %s on ",
                  live                 ? "Running for"
                  : ledger->rounds > 1 ? "The last round took"
                                       : "Took",
                  units_duration(pace.seconds).text);
    words_count(into, pace.workers, "worker");
    if (pace.rate >= 100)
        buffer_printf(into, ", %s tasks a second", units_count((uint64_t)llround(pace.rate)).text);
    else if (pace.rate >= 1)
        buffer_printf(into, ", %.3g tasks a second", pace.rate);
    else if (pace.rate > 0)
        buffer_printf(into, ", a task every %s", units_duration(1 / pace.rate).text);
    if (pace.seconds_left > 0)
        buffer_printf(into, "; about %s left", units_duration(pace.seconds_left).text);
    buffer_add_byte(into, '\n');
}

bool status_put(struct buffer *into, const struct rundir *run, bool live, struct error *error)
{
    const struct ledger *ledger = run->ledger;
    const json_t *seed = json_object_get(run->manifest, "seed");
    struct job_list jobs;
    if (!job_list_read(run, live, &jobs, error))
        return false;
    text_put_line(into, bytes_of(run->folder), SIZE_MAX);
    buffer_printf(into, ": %s", state_name(ledger, live));
    if (json_is_integer(seed))
        buffer_printf(into, " (seed %lld)", json_integer_value(seed));
    buffer_add_byte(into, '\n');
    const struct running_list running = running_list_read(run, live);
    put_pace(into, ledger, live, measure_pace(ledger, live, running, &jobs));
    job_list_put(into, &jobs);
    free(jobs.items);
    words_counts(into, ledger);
    buffer_add_byte(into, '\n');
    const bool listed = running_put(into, run, running, error);
    free(running.tasks);
    if (!listed || !words_failures(into, run, FAILURES_PRINTED, error))
        return false;
    struct error damage;
    if (rundir_damage(run, &damage)) {
        text_put_line(into, bytes_of(damage.text), SIZE_MAX);
        buffer_add_text(into, ".\n");
    }
    if (!live && ledger->counts[TASK_PENDING] > 0)
        buffer_add_text(into, "The command that started the run resumes it.\n");
    return !into->failed || error_memory(error);
}

json_t *status_json(const struct rundir *run, bool live, struct error *error)
{
    const struct ledger *ledger = run->ledger;
    uint64_t others;
    json_t *failures =
        words_causes_json(run, causes_of_failures(run->ledger, error), &others, error);
    struct job_list jobs;
    if (!failures || !job_list_read(run, live, &jobs, error)) {
        json_decref(failures);
        return NULL;
    }
    const struct running_list running = running_list_read(run, live);
    const struct pace pace = measure_pace(ledger, live, running, &jobs);
    json_t *running_tasks = running_json(run, running, error);
    json_t *job_array = running_tasks ? job_list_json(&jobs) : NULL;
    free(jobs.items);
    free(running.tasks);
    if (!running_tasks) {
        json_decref(failures);
        return NULL;
    }
    struct error damage;
    json_t *counts = json_object();
    for (unsigned i = 1; i <= TASK_STATUSES; i++) {
        const enum task_status status = (enum task_status)(i % TASK_STATUSES);
        json_object_set_new(counts, task_status_name(status),
                            json_integer((json_int_t)ledger->counts[status]));
    }
    /* clang-format off */
    json_t *standing = json_pack("{so ss sb sO? sI so sI sI sI so? so? so? so? so so so sI}",
        "folder", words_json(bytes_of(run->folder), SIZE_MAX),
        "state", state_name(ledger, live),
        "running", live,
        "seed", json_object_get(run->manifest, "seed"),
        "tasks", (json_int_t)ledger->tasks,
        "counts", counts,
        "failed", (json_int_t)ledger_failures(ledger),
        "rounds", (json_int_t)ledger->rounds,
        "workers", (json_int_t)pace.workers,
        "seconds", json_real(pace.seconds),
        "tasks_per_second", json_real(pace.rate),
        "seconds_left", json_real(!live && ledger->counts[TASK_PENDING] == 0 ? 0 : pace.seconds_left),
        "damage", rundir_damage(run, &damage) ? words_json(bytes_of(damage.text), SIZE_MAX) : NULL,
        "jobs", job_array,
        "running_tasks", running_tasks,
        "failures", failures,
        "other_failures", (json_int_t)others);
    /* clang-format on */
    if (!standing)
        error_memory(error);
    return standing;
}
