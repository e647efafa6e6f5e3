#include "jobs/forecast/doubtful.h"

#include "base/units.h"
#include "report/words.h"

unsigned doubtful_bits(const struct recorded_series *series, const struct request *request)
{
    unsigned bits = 0;
    for (enum doubt doubt = 0; doubt < DOUBTS && !request->backtest_only; doubt++)
        bits |= (unsigned)doubts_hold(doubt, &series->rows, request, series->outcome.message)
                << doubt;
    return bits;
}

bool doubtful_count(struct doubtful *doubtful, const struct rundir *run,
                    const struct request *request, struct error *error)
{
    *doubtful = (struct doubtful){0};
    for (uint64_t task = 0; task < run->ledger->tasks; task++) {
        struct recorded_series series;
        if (ledger_status(run->ledger, task) != TASK_OK)
            continue;
        if (!recorded_series(run, request, task, &series, error))
            return false;
        const unsigned bits = doubtful_bits(&series, request);
        doubtful->series += bits != 0;
        for (enum doubt doubt = 0; doubt < DOUBTS; doubt++)
            if (bits >> doubt & 1 && doubtful->counts[doubt]++ == 0)
                doubtful->first[doubt] = task;
    }
    return true;
}

bool doubtful_put(struct buffer *summary, const struct rundir *run, const struct request *request,
                  struct error *error)
{
    struct doubtful doubtful;
    if (!doubtful_count(&doubtful, run, request, error))
        return false;
    if (doubtful.series == 0)
        return true;
    words_count(summary, doubtful.series, "doubtful forecast");
    buffer_add_text(summary, ":\n");
    for (enum doubt doubt = 0; doubt < DOUBTS; doubt++) {
        const uint64_t count = doubtful.counts[doubt];
        if (count == 0)
            continue;
        buffer_printf(summary, "  %s series %s (%s", units_count(count).text,
                      doubts_describe(doubt), count > 1 ? "such as " : "");
        if (!words_task(summary, run, doubtful.first[doubt], error))
            return false;
        buffer_add_text(summary, ")\n");
    }
    return true;
}
