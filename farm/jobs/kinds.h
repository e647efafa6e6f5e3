#ifndef JOBS_KINDS_H
#define JOBS_KINDS_H

#include "rundir/job.h"

/* Every kind of job, and then NULL. */
extern const struct job_kind *const job_kinds[];

/* NULL if the manifest's kind is unknown. */
const struct job_kind *job_kind_of(const json_t *manifest);

#endif
