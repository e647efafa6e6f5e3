#ifndef REPORT_JOBS_H
#define REPORT_JOBS_H

/* The jobs that have worked on a run, and what became of each. */

#include "rundir/manifest.h"

/* A job is lost if it never said that it had ended. Format 1 does not record how a job ended. */
enum job_state { JOB_IS_RUNNING, JOB_IS_DONE, JOB_IS_STOPPED, JOB_IS_LOST, JOB_IS_UNKNOWN };

struct listed_job {
    const struct ledger_job *job;
    enum job_state state;
    double seconds; /* on the run */
};

/* In the order of their starts. */
struct job_list {
    struct listed_job *items; /* the caller frees them */
    size_t count;

    /* Of those that are running. */
    uint64_t workers;
    double rate; /* tasks a second */
};

/* In a run that is not `live`, none is running. */
bool job_list_read(const struct rundir *run, bool live, struct job_list *list, struct error *error);

/* Appends whole lines on the latest round, if it had several jobs. */
void job_list_put(struct buffer *into, const struct job_list *list);

/* A new array. */
json_t *job_list_json(const struct job_list *list);

#endif
