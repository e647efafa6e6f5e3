#ifndef FUNCTION_FUNCTION_JOB_H
#define FUNCTION_FUNCTION_JOB_H

/* A call from an R session, which has made the set-up, the settings and the rows itself. */

#include "rundir/job.h"

extern const struct job_kind function_kind;

/* The members are borrowed. */
struct function_job {
    struct job job;
    struct bytes setup;
    json_t *settings;
    const struct layout *layout;
    struct call *call; /* which brings the rows */
};

#endif
