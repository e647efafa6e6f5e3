#ifndef FORECAST_RECORDED_H
#define FORECAST_RECORDED_H

/* What a forecast's run directory holds, for its summary and its report. */

#include "jobs/forecast/series/task.h"
#include "rundir/manifest.h"

bool recorded_request(const struct rundir *run, struct request *request, struct error *error);

/* A series that was forecast. It is valid until the ledger is next used. */
struct recorded_series {
    struct outcome outcome;
    struct value result;
    struct task_rows rows;
};

bool recorded_series(const struct rundir *run, const struct request *request, uint64_t task,
                     struct recorded_series *series, struct error *error);

#endif
