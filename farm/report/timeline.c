#include "report/timeline.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 200, MOST_LANES = 32, MOST_SPANS = 32, MOST_RANKS = 1 << 20 };

/* A time in which no task ran is cut out if it is longer than this, in nanoseconds, and than the
 * given share of the rest. */
#define SHORTEST_PAUSE 2e9
#define SHORTEST_PAUSE_SHARE 0.1

/* A stretch of time with tasks in it. */
struct span {
    int64_t start;
    int64_t end;
};

struct timeline {
    struct span spans[MOST_SPANS + 1]; /* in order, and apart */
    size_t span_count;
    uint8_t seen[MOST_RANKS / 8];
    uint32_t lowest_rank;
    uint32_t highest_rank;
    uint32_t lane_width;
    double length;
    double busy[MOST_LANES][STEPS]; /* in steps */
};

static double gap_after(const struct timeline *line, size_t span)
{
    return (double)(line->spans[span + 1].start - line->spans[span].end);
}

static void join_next(struct timeline *line, size_t span)
{
    struct span *at = &line->spans[span];
    if (at[1].end > at->end)
        at->end = at[1].end;
    line->span_count--;
    memmove(at + 1, at + 2, (line->span_count - span - 1) * sizeof *at);
}

static void close_gaps(struct timeline *line, double longest)
{
    for (size_t i = 0; i + 1 < line->span_count;)
        if (gap_after(line, i) <= longest)
            join_next(line, i);
        else
            i++;
}

static uint32_t rank_of(const struct entry *entry)
{
    return entry->rank < MOST_RANKS ? entry->rank : MOST_RANKS - 1;
}

static void note_extent(struct timeline *line, const struct entry *entry)
{
    const uint32_t rank = rank_of(entry);
    line->seen[rank / 8] |= (uint8_t)(1U << rank % 8);
    line->lowest_rank = rank < line->lowest_rank ? rank : line->lowest_rank;
    line->highest_rank = rank > line->highest_rank ? rank : line->highest_rank;

    const int64_t start = entry->outcome.started;
    size_t at = line->span_count++;
    for (; at > 0 && line->spans[at - 1].start > start; at--)
        line->spans[at] = line->spans[at - 1];
    line->spans[at] = (struct span){start, start + entry->outcome.nanoseconds};
    close_gaps(line, SHORTEST_PAUSE);
    if (line->span_count > MOST_SPANS) {
        size_t shortest = 0;
        for (size_t i = 1; i < MOST_SPANS; i++)
            shortest = gap_after(line, i) < gap_after(line, shortest) ? i : shortest;
        join_next(line, shortest);
    }
}

/* The nanoseconds from the start of the axis. */
static double place_of(const struct timeline *line, int64_t time)
{
    double place = 0;
    for (size_t i = 0; i < line->span_count && line->spans[i].start < time; i++)
        place += (double)((time < line->spans[i].end ? time : line->spans[i].end) -
                          line->spans[i].start);
    return place;
}

static void note_work(struct timeline *line, const struct entry *entry)
{
    double *busy = line->busy[(rank_of(entry) - line->lowest_rank) / line->lane_width];
    const double scale = STEPS / line->length;
    double from = place_of(line, entry->outcome.started) * scale;
    const double to = from + (double)entry->outcome.nanoseconds * scale;
    for (size_t step = (size_t)from; step < STEPS && from < to; step++) {
        const double next = (double)step + 1;
        busy[step] += (to < next ? to : next) - from;
        from = next;
    }
}

static bool visit(struct timeline *line, struct ledger *ledger,
                  void (*note)(struct timeline *, const struct entry *), struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        struct entry entry;
        if (ledger_status(ledger, task) == TASK_PENDING)
            continue;
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        note(line, &entry);
    }
    return true;
}

/* Adds nothing if none of the lane's ranks ran a task. */
static bool add_lane(json_t *lanes, const struct timeline *line, uint32_t lane)
{
    const uint32_t start = line->lowest_rank + lane * line->lane_width;
    int first = 0;
    int last = 0;
    int ranks = 0;
    for (uint32_t rank = start; rank < start + line->lane_width && rank < MOST_RANKS; rank++) {
        if (line->seen[rank / 8] & 1U << rank % 8) {
            last = (int)rank;
            first = ranks++ ? first : last;
        }
    }
    if (ranks == 0)
        return true;
    json_t *busy = json_array();
    for (size_t step = 0; step < STEPS; step++)
        json_array_append_new(
            busy, json_real(fmin(100, round(line->busy[lane][step] * 1000 / ranks) / 10)));
    return json_array_append_new(lanes, json_pack("{si si si so}", "first", first, "last", last,
                                                  "ranks", ranks, "busy", busy)) == 0;
}

static json_t *describe(const struct timeline *line, struct error *error)
{
    json_t *pauses = json_array();
    json_t *lanes = json_array();
    json_t *object =
        json_pack("{sf so so}", "seconds", line->length * 1e-9, "pauses", pauses, "lanes", lanes);
    bool ok = object != NULL;
    for (size_t i = 0; ok && i + 1 < line->span_count; i++)
        ok = json_array_append_new(pauses, json_pack("{sf sf}", "at",
                                                     place_of(line, line->spans[i].end) * 1e-9,
                                                     "seconds", gap_after(line, i) * 1e-9)) == 0;
    for (uint32_t lane = 0; ok && line->length > 0 && lane < MOST_LANES; lane++)
        ok = add_lane(lanes, line, lane);
    if (ok)
        return object;
    json_decref(object);
    return error_memory(error), NULL;
}

json_t *timeline_json(struct ledger *ledger, struct error *error)
{
    struct timeline *line = calloc(1, sizeof *line);
    if (!line)
        return error_memory(error), NULL;
    line->lowest_rank = MOST_RANKS;
    bool ok = visit(line, ledger, note_extent, error);
    close_gaps(line, place_of(line, INT64_MAX) * SHORTEST_PAUSE_SHARE);
    line->length = place_of(line, INT64_MAX);
    if (ok && line->length > 0) {
        line->lane_width = (line->highest_rank - line->lowest_rank) / MOST_LANES + 1;
        ok = visit(line, ledger, note_work, error);
    }
    json_t *object = ok ? describe(line, error) : NULL;
    free(line);
    return object;
}
