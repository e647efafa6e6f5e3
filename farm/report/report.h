#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

/* One HTML page about a run. It holds its data as JSON, and the scripts that draw it. */

#include "rundir/job.h"

struct report {
    const char *path;
    const struct job_kind *kind;
    const char *match; /* for the kind's part; may be NULL */
    /* The run's "name", and commands: to "resume" it, if one does, and to "narrow" the report. */
    json_t *wording;
    bool live;
};

/* Replaces only a file that is empty or is HTML. */
bool report_write(const struct report *report, const struct rundir *run, struct error *error);

#endif
