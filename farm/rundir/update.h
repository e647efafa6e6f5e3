#ifndef RUNDIR_UPDATE_H
#define RUNDIR_UPDATE_H

/* Brings a run directory up to date on a farm: claims it, checks that it is the same run, runs
 * what is missing and writes the outputs. */

#include "rundir/job.h"
#include "rundir/round.h"

/* The members are borrowed. */
struct run_request {
    const char *folder;
    struct job *job; /* open */
    const struct job_kind *const
        *kinds;             /* all, to the first NULL; the folder may hold any's files */
    struct round_plan plan; /* without the set-up, which the job gives */
    bool seed_given;
    uint64_t reps; /* 0 if tasks are not repeated */
    json_t *about; /* further members of the manifest */
    unsigned threads;
    bool join;
    bool fresh;
    bool keep_results;
    bool exact_text;
    bool quiet; /* no note of how many tasks are to run */
};

/* Notes and the summary go to the plan's observer. `why` starts as {0}, and is set if the run is
 * refused or broken. */
enum run_status rundir_update(rankfarm_farm *farm, struct run_request *request, struct notice *why);

#endif
