#ifndef RUNDIR_ACTIVITY_H
#define RUNDIR_ACTIVITY_H

/* Records what a round's interpreters are doing: their starts in the journal, and their running
 * tasks in the job's file for those, which a thread keeps fresh. */

#include "engine/run.h"
#include "rundir/chore.h"
#include "rundir/manifest.h"

struct activity {
    struct handler handler;
    const struct rundir *run;
    struct chore writer;
    double written; /* when; like the next, the writer's own */
    bool has_file;

    /* Changed under the mutex, and by the master alone. */
    pthread_mutex_t mutex;
    struct buffer running; /* each a struct running_task */
    _Atomic bool changed;
};

/* `next` is the rest of the chain of handlers. */
void activity_open(struct activity *activity, const struct rundir *run, struct handler *next);
void activity_close(struct activity *activity);

#endif
