#include "report/times.h"

#include <math.h>

#include "report/top.h"
#include "report/words.h"

enum { BINS_PER_DECADE = 60, BINS = 19 * BINS_PER_DECADE, SLOWEST = 10 };

struct times {
    uint64_t bins[BINS];
    size_t bins_used;
    double total;
    uint64_t warned;
    struct top slowest;
};

static bool measure(struct times *times, struct ledger *ledger, struct error *error)
{
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        struct entry entry;
        if (ledger_status(ledger, task) == TASK_PENDING)
            continue;
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        const double nanoseconds = (double)entry.outcome.nanoseconds;
        const size_t bin = nanoseconds < 1 ? 0 : (size_t)(log10(nanoseconds) * BINS_PER_DECADE);
        times->bins[bin]++;
        if (bin >= times->bins_used)
            times->bins_used = bin + 1;
        times->total += nanoseconds * 1e-9;
        times->warned += entry.outcome.warnings > 0;
        top_offer(&times->slowest, task, nanoseconds * 1e-9);
    }
    return true;
}

json_t *times_json(const struct rundir *run, struct error *error)
{
    struct times times = {.slowest.room = SLOWEST};
    if (!measure(&times, run->ledger, error))
        return NULL;
    json_t *bins = json_array();
    json_t *slowest = json_array();
    json_t *object =
        json_pack("{so si sf sI so}", "bins", bins, "bins_per_decade", BINS_PER_DECADE, "total",
                  times.total, "warned", (json_int_t)times.warned, "slowest", slowest);
    bool ok = object || error_memory(error);
    for (size_t i = 0; ok && i < times.bins_used; i++)
        ok = json_array_append_new(bins, json_integer((json_int_t)times.bins[i])) == 0 ||
             error_memory(error);
    for (size_t i = 0; ok && i < times.slowest.count; i++) {
        const struct ranked *ranked = &times.slowest.items[i];
        json_t *task = words_task_json(run, ranked->task, error);
        json_object_set_new(task, "seconds", json_real(ranked->amount));
        ok = task && (json_array_append_new(slowest, task) == 0 || error_memory(error));
    }
    if (ok)
        return object;
    json_decref(object);
    return NULL;
}
