#ifndef RUNDIR_REQUEST_H
#define RUNDIR_REQUEST_H

/* What a command or an R call asks of a run directory. */

#include "rundir/job.h"
#include "rundir/round.h"

/* The members are borrowed. */
struct run_request {
    const char *folder;
    struct job *job; /* open */

    /* All, to the first NULL; the folder may hold any's files. */
    const struct job_kind *const *kinds;

    struct round_plan plan; /* without the set-up, which the job gives */
    bool seed_given;        /* if not, the plan's seed is for a new run, and 0 has one drawn */
    uint64_t reps;          /* 0 if tasks are not repeated */
    json_t *about;          /* further members of the manifest */
    unsigned threads;
    const char *const *rerun; /* as rundir/rerun.h has them */
    size_t rerun_count;
    bool join;
    bool stays; /* to the end and writes the outputs, even if other jobs could finish the run */
    bool fresh;
    bool keep_results;
    bool exact_text;
    bool quiet; /* no note of how many tasks are to run */
};

#endif
