#ifndef OUTPUTS_OUTPUTS_H
#define OUTPUTS_OUTPUTS_H

/* What a run leaves for people: results.csv, status.csv and the files of its kind. */

#include "rundir/job.h"
#include "rundir/outputs/results_csv.h"
#include "rundir/outputs/status_csv.h"

/* What was written, for the summary. */
struct written {
    const char *results_name;
    struct results_csv results;
    _Alignas(128) struct status_csv statuses; /* another thread's, so on cache lines of its own */
    struct buffer kind_lines;                 /* the caller frees them, after a failure too */
};

/* Writes status.csv and results.csv, or results.partial.csv if tasks are pending, and removes the
 * other of those two. With the manifest's "exact_text", no text is guarded. */
bool outputs_write(const struct rundir *run, const struct job_kind *kind, struct written *written,
                   struct error *error);

#endif
