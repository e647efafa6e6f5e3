#ifndef RUNDIR_VISIT_H
#define RUNDIR_VISIT_H

/* One job's stay in a run directory. opening.c or joining.c begins it, and update.c does the rest.
 */

#include "rundir/admission.h"
#include "rundir/folder.h"
#include "rundir/request.h"

struct visit {
    struct run_request *request;
    struct folder folder;
    struct admission admission;
    struct buffer setup;
    struct draft tasks; /* this job's list; it is open if `has_tasks` */
    bool has_tasks;
    json_t *before;   /* the manifest that was there, if any */
    bool had_results; /* or checkpoints */
    bool stopped;     /* by its observer, while it prepared the round */
    struct job_stamp stamp;
    struct rundir run;
};

/* Settles the seed, and makes the set-up and the manifest that the request calls for. */
bool visit_describe(struct visit *visit, struct error *error);

/* Gives this job an id, within that round of that run. A run of 0 is a new one. */
bool visit_stamp(struct visit *visit, uint64_t run, uint64_t round, bool joined,
                 struct error *error);

/* Does nothing the second time. */
bool visit_write_tasks(struct visit *visit, struct error *error);
void visit_discard_tasks(struct visit *visit);

/* Reads the journals against the task list at that path, in place of any earlier ledger. */
bool visit_open_ledger(struct visit *visit, const char *tasks, struct error *error);

void visit_free(struct visit *visit);

#endif
