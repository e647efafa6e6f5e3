#ifndef SCRIPT_SCRIPT_JOB_H
#define SCRIPT_SCRIPT_JOB_H

/* `rankfarm run`: an R script's task(), for each row or group of a CSV file. */

#include "jobs/csv_tasks.h"
#include "rundir/job.h"

extern const struct job_kind script_kind;

/* The caller sets the job's kind and script name, the tasks' options and the next three. */
struct script_job {
    struct job job;
    struct csv_tasks tasks;
    const char *const *values; /* NAME=VALUE, for every task */
    size_t value_count;
    bool repeated;
    struct buffer code;
};

#endif
