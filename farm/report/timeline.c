#include "report/timeline.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 200, MOST_LANES = 32 };

enum activity { PRESENT, BUSY, STARTING, ACTIVITIES };

static const char *const activity_names[] = {"present", "busy", "starting"};

/* A job's time on the run. Times are in nanoseconds. */
struct stay {
    int64_t start;
    int64_t end;
    uint64_t workers;
    uint32_t lowest_rank;
    int64_t place;         /* of its start, on the axis */
    uint64_t first_worker; /* of those that the lanes show, from 0 */
};

struct timeline {
    struct ledger *ledger;
    struct stay *stays; /* one for each of the ledger's jobs */
    json_t *pauses;
    int64_t length;
    uint64_t workers;
    uint64_t lane_width;
    double totals[ACTIVITIES];
    double steps[MOST_LANES][ACTIVITIES][STEPS]; /* in workers */
};

/* A task, or the start of an interpreter. */
struct interval {
    enum activity activity;
    struct stay *stay;
    uint32_t rank;
    int64_t start;
    int64_t nanoseconds;
};

static bool visit(struct timeline *line, void (*note)(struct timeline *, struct interval),
                  struct error *error)
{
    struct ledger *ledger = line->ledger;
    const struct interpreter_start *starts = (const struct interpreter_start *)ledger->starts.data;
    for (size_t i = 0; i < ledger->starts.size / sizeof *starts; i++)
        note(line, (struct interval){STARTING, &line->stays[starts[i].job], starts[i].rank,
                                     starts[i].started, starts[i].nanoseconds});
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        struct entry entry;
        if (ledger_status(ledger, task) == TASK_PENDING)
            continue;
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        note(line, (struct interval){BUSY, &line->stays[ledger_job_of(ledger, task)], entry.rank,
                                     entry.outcome.started, entry.outcome.nanoseconds});
    }
    return true;
}

/* A stay covers all that its ranks did, whatever their hosts' clocks said. */
static void widen(struct timeline *line, struct interval interval)
{
    (void)line;
    struct stay *stay = interval.stay;
    if (stay->start == 0 || interval.start < stay->start)
        stay->start = interval.start;
    if (interval.start + interval.nanoseconds > stay->end)
        stay->end = interval.start + interval.nanoseconds;
    if (interval.rank < stay->lowest_rank)
        stay->lowest_rank = interval.rank;
    if (interval.rank > stay->workers)
        stay->workers = interval.rank;
}

static int compare_starts(const void *first, const void *second)
{
    const int64_t a = (*(struct stay *const *)first)->start;
    const int64_t b = (*(struct stay *const *)second)->start;
    return (a > b) - (a < b);
}

/* The lowest workers that none of the jobs that are still `on` the run has. Those are in the order
 * of their workers, and the stay joins them. */
static void seat(struct stay *stay, struct stay **on, size_t *count)
{
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (on[i]->end > stay->start)
            on[kept++] = on[i];
    size_t at = 0;
    for (; at < kept && on[at]->first_worker < stay->first_worker + stay->workers; at++)
        stay->first_worker = on[at]->first_worker + on[at]->workers;
    for (size_t i = kept; i > at; i--)
        on[i] = on[i - 1];
    on[at] = stay;
    *count = kept + 1;
}

/* Gives each job that did anything its place on the axis and in the lanes. */
static bool arrange(struct timeline *line)
{
    const size_t jobs = line->ledger->job_count;
    struct stay **order = calloc(2 * jobs + 1, sizeof(struct stay *));
    if (!order)
        return false;
    size_t count = 0;
    for (struct stay *stay = line->stays; stay < line->stays + jobs; stay++)
        if (stay->end > stay->start && stay->workers > 0)
            order[count++] = stay;
    qsort(order, count, sizeof(struct stay *), compare_starts);
    int64_t end = count > 0 ? order[0]->start : 0;
    for (size_t i = 0, on = 0; i < count; i++) {
        struct stay *stay = order[i];
        if (stay->start > end) {
            json_array_append_new(line->pauses,
                                  json_pack("{sf sf}", "at", (double)line->length * 1e-9, "seconds",
                                            (double)(stay->start - end) * 1e-9));
            end = stay->start;
        }
        stay->place = line->length - (end - stay->start);
        if (stay->end > end) {
            line->length += stay->end - end;
            end = stay->end;
        }
        seat(stay, order + jobs, &on);
        if (stay->first_worker + stay->workers > line->workers)
            line->workers = stay->first_worker + stay->workers;
    }
    line->lane_width = line->workers > MOST_LANES ? (line->workers - 1) / MOST_LANES + 1 : 1;
    free(order);
    return true;
}

static void add_time(struct timeline *line, uint64_t worker, struct interval interval)
{
    const struct stay *stay = interval.stay;
    double *steps =
        line->steps[(stay->first_worker + worker) / line->lane_width][interval.activity];
    const double scale = STEPS / (double)line->length;
    double from = (double)(stay->place + interval.start - stay->start) * scale;
    const double to = from + (double)interval.nanoseconds * scale;
    for (size_t step = (size_t)from; step < STEPS && from < to; step++) {
        steps[step] += fmin(to, (double)step + 1) - from;
        from = (double)step + 1;
    }
    line->totals[interval.activity] += (double)interval.nanoseconds * 1e-9;
}

/* Rank 0 gets the first task, unless it is a dedicated master. */
static void add_interval(struct timeline *line, struct interval interval)
{
    const uint64_t worker = interval.rank - (interval.stay->lowest_rank > 0);
    if (worker < interval.stay->workers && interval.nanoseconds > 0)
        add_time(line, worker, interval);
}

static void add_stay(struct timeline *line, struct stay *stay)
{
    for (uint64_t worker = 0; stay->end > stay->start && worker < stay->workers; worker++)
        add_time(line, worker,
                 (struct interval){PRESENT, stay, 0, stay->start, stay->end - stay->start});
}

static json_t *lane_json(const struct timeline *line, uint64_t lane)
{
    const uint64_t first = lane * line->lane_width;
    const uint64_t left = line->workers - first;
    const uint64_t workers = left < line->lane_width ? left : line->lane_width;
    json_t *object = json_pack("{sI sI}", "first", (json_int_t)first + 1, "last",
                               (json_int_t)first + (json_int_t)workers);
    for (size_t activity = 0; activity < ACTIVITIES; activity++) {
        json_t *shares = json_array();
        for (size_t step = 0; step < STEPS; step++) {
            const double share = line->steps[lane][activity][step] / (double)workers;
            json_array_append_new(shares, json_integer(lround(100 * fmin(share, 1))));
        }
        json_object_set_new(object, activity_names[activity], shares);
    }
    return object;
}

static json_t *describe(const struct timeline *line)
{
    json_t *lanes = json_array();
    json_t *totals = json_object();
    for (uint64_t lane = 0; lane * line->lane_width < line->workers; lane++)
        json_array_append_new(lanes, lane_json(line, lane));
    for (size_t activity = 0; activity < ACTIVITIES; activity++)
        json_object_set_new(totals, activity_names[activity], json_real(line->totals[activity]));
    return json_pack("{sf sO sI so so}", "seconds", (double)line->length * 1e-9, "pauses",
                     line->pauses, "starts",
                     (json_int_t)(line->ledger->starts.size / sizeof(struct interpreter_start)),
                     "totals", totals, "lanes", lanes);
}

static bool measure(struct timeline *line, struct error *error)
{
    const struct ledger *ledger = line->ledger;
    for (uint32_t i = 0; i < ledger->job_count; i++) {
        const struct ledger_job *job = &ledger->jobs[i];
        line->stays[i] = (struct stay){
            job->round.started, job->ended > job->last_finish ? job->ended : job->last_finish,
            job->round.workers, .lowest_rank = UINT32_MAX};
    }
    if (!visit(line, widen, error) || !(arrange(line) || error_memory(error)))
        return false;
    for (uint32_t i = 0; i < ledger->job_count; i++)
        add_stay(line, &line->stays[i]);
    return visit(line, add_interval, error);
}

json_t *timeline_json(struct ledger *ledger, struct error *error)
{
    struct timeline *line = calloc(1, sizeof *line);
    if (!line)
        return error_memory(error), NULL;
    line->ledger = ledger;
    line->pauses = json_array();
    line->stays = calloc((size_t)ledger->job_count + 1, sizeof *line->stays);
    json_t *object = NULL;
    if ((line->stays || error_memory(error)) && measure(line, error) && !(object = describe(line)))
        error_memory(error);
    json_decref(line->pauses);
    free(line->stays);
    free(line);
    return object;
}
