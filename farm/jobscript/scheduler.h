#ifndef JOBSCRIPT_SCHEDULER_H
#define JOBSCRIPT_SCHEDULER_H

/* All that differs between schedulers. */

#include "jobscript/job.h"

struct scheduler {
    const char *name;
    /* The directives, and the lines that have to follow them at once. */
    void (*write_head)(const struct job *job, struct buffer *script);
    /* mpiexec's arguments that place the ranks. */
    void (*write_placement)(const struct job *job, struct buffer *script);
    bool warns;            /* sends SIGUSR1 to the script before the time limit */
    const char *requeue;   /* the command that queues the job again */
    const char *submit[3]; /* reads a script from standard input */
    const char *id_after;  /* what stands before the job's id in that command's output */
};

extern const struct scheduler scheduler_slurm;

/* NULL if there is none of that name. */
const struct scheduler *scheduler_find(const char *name, struct error *error);

#endif
