#ifndef RUNDIR_OUTPUT_LOG_H
#define RUNDIR_OUTPUT_LOG_H

/* output.log: each line that a task printed, after the task's name in brackets. */

#include "rundir/manifest.h"

struct output_log {
    const struct rundir *run;
    int fd; /* opened at the first line */
    struct buffer pending;
    struct buffer tag;
};

void output_log_open(struct output_log *log, const struct rundir *run);
bool output_log_add(struct output_log *log, uint64_t task, int rank, struct bytes lines,
                    struct error *error);
bool output_log_flush(struct output_log *log, struct error *error);
void output_log_close(struct output_log *log);

#endif
