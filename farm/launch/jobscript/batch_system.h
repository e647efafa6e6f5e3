#ifndef JOBSCRIPT_BATCH_SYSTEM_H
#define JOBSCRIPT_BATCH_SYSTEM_H

/* All that differs between schedulers. */

#include "launch/jobscript/batch_job.h"

struct batch_system {
    const char *name;
    /* The directives, and the lines that have to follow them at once. */
    void (*write_head)(const struct batch_job *job, struct buffer *script);
    /* mpiexec's arguments that place the ranks. */
    void (*write_placement)(const struct batch_job *job, struct buffer *script);
    bool warns;            /* sends SIGUSR1 to the script before the time limit */
    const char *requeue;   /* the command that queues the job again */
    const char *submit[3]; /* reads a script from standard input */
    const char *id_after;  /* what stands before the job's id in that command's output */
};

extern const struct batch_system batch_system_slurm;

/* NULL if there is none of that name. */
const struct batch_system *batch_system_find(const char *name, struct error *error);

#endif
