#ifndef RUNDIR_CHORE_H
#define RUNDIR_CHORE_H

/* A thread that does one thing again and again, off the master's path. It lies within a
 * structure of its owner's (base/container.h). */

#include "base/thread.h"

/* The least seconds between two syncs of a file, since many jobs may share one file server. */
#define CHORE_SYNC_INTERVAL 0.25

/* {0} has not been started. */
struct chore {
    void (*work)(struct chore *chore);
    double interval; /* seconds before the next time; `work` may change it */
    struct thread thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool running;
};

bool chore_start_every(struct chore *chore, double interval, void (*work)(struct chore *chore),
                       struct error *error);

/* Every second. */
static inline bool chore_start(struct chore *chore, void (*work)(struct chore *chore),
                               struct error *error)
{
    return chore_start_every(chore, 1, work, error);
}

/* Waits for work that is under way. */
void chore_stop(struct chore *chore);

#endif
