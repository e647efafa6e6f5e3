#ifndef FORECAST_FORECAST_JOB_H
#define FORECAST_FORECAST_JOB_H

/* `rankfarm forecast`: a model's forecast of each series in a CSV file. */

#include "jobs/csv_tasks.h"
#include "jobs/forecast/input/series_list.h"
#include "rundir/job.h"

extern const struct job_kind forecast_kind;

/* The caller sets the job's kind, the tasks' options and the next four. */
struct forecast_job {
    struct job job;
    struct csv_tasks tasks;
    struct request request; /* with a horizon of 0, the data decide it */
    struct shaping shaping;
    const char *zone_name; /* may be NULL */
    bool horizon_ignored;  /* one was given, and a holdout of another length */
    struct series_list list;
};

#endif
