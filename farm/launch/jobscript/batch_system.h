#ifndef JOBSCRIPT_BATCH_SYSTEM_H
#define JOBSCRIPT_BATCH_SYSTEM_H

/* All that differs between schedulers. */

#include "launch/jobscript/batch_job.h"

struct batch_system {
    const char *name;
    const char *prefix; /* of a directive */
    void (*write_directives)(const struct batch_job *job, struct buffer *script);
    /* The first commands; may be NULL. */
    void (*write_prologue)(const struct batch_job *job, struct buffer *script);

    /* Words of the script, for mpiexec. */
    const char *ranks;      /* NULL for the number that the job asked for */
    const char *host_file;  /* with a line for each rank; NULL if mpiexec needs none */
    bool removes_host_file; /* as the script ends, since the prologue made it */

    bool warns;                  /* sends SIGUSR1 to the script before the time limit */
    const char *requeue;         /* the command that queues the job again */
    const char *requeue_element; /* the same for one job of an array, if that differs */
    const char *submit[3];       /* reads a script from standard input */
    const char *id_after;        /* what stands before the job's id in that command's output */
    const char *id_until;        /* the characters that may follow it */
};

extern const struct batch_system batch_system_slurm;

/* NULL if there is none of that name. */
const struct batch_system *batch_system_find(const char *name, struct error *error);

#endif
