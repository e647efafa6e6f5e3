#ifndef RUNDIR_OUTPUT_LOG_H
#define RUNDIR_OUTPUT_LOG_H

/* output.log: each line that a task printed, after the task's name in brackets. Hosts cannot
 * append to one file safely, so a job that joined has a log of its own until that is merged. */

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

/* Flushes, and lets other hosts see the lines. The log may be used again. */
bool output_log_settle(struct output_log *log, struct error *error);

void output_log_close(struct output_log *log);

/* Moves the lines of the jobs' own logs to output.log. Several jobs may try at once. */
bool output_log_merge(const char *folder, struct error *error);

/* The same, and for logs whose merging was cut off. Only for the holder of the claim. */
bool output_log_recover(const char *folder, struct error *error);

#endif
