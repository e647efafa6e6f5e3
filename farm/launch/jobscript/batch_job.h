#ifndef JOBSCRIPT_BATCH_JOB_H
#define JOBSCRIPT_BATCH_JOB_H

/* A batch job, and the script that runs it. Nothing here looks at the machine. */

#include "base/buffer.h"
#include "base/error.h"

struct job_words {
    const char *const *items;
    size_t count;
};

enum job_launcher { LAUNCH_SRUN, LAUNCH_OPEN_MPI, LAUNCH_HYDRA, LAUNCH_OTHER_MPIEXEC };

struct batch_job {
    const struct batch_system *system;
    uint64_t ranks;
    uint64_t threads;
    uint64_t seconds;
    uint64_t memory;             /* a rank's; 0 asks for nothing */
    const char *queue;           /* or NULL */
    const char *account;         /* or NULL */
    const char *environment;     /* Grid Engine's parallel environment */
    struct job_words directives; /* the user's own, with or without the scheduler's prefix */
    struct job_words modules;
    uint64_t array; /* the number of such jobs; 0 for a plain one */

    bool requeue;
    struct job_words watched; /* folders in which a round's progress shows */
    bool unrepeatable;        /* a second start would undo the first one's work */

    enum job_launcher launcher;
    const char *pmi; /* srun's --mpi, or NULL for the site's default */
    const char *mpiexec;
    const char *rankfarm;
    const char *rscript;   /* NULL unless the command is an R script, which starts its own ranks */
    const char *r_library; /* that holds the R package, or NULL */
    /* Rscript's arguments, or rankfarm's from the command's name on. */
    struct job_words command;
    bool has_walltime; /* the command stops itself in time */
    bool has_threads;  /* the command asks for `threads` itself */
    bool has_join;
    uint64_t max_failures; /* the command's, or 0 */
};

/* How long before the time limit the farm stops. */
uint64_t batch_job_margin(const struct batch_job *job);

/* Fails if a value could be read as more than a value. */
bool batch_job_write(const struct batch_job *job, struct buffer *script, struct error *error);

/* Hands the script to the scheduler, whose complaints go to standard error. */
bool batch_job_submit(const struct batch_job *job, struct bytes script, struct buffer *id,
                      struct error *error);

#endif
