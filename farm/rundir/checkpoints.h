#ifndef RUNDIR_CHECKPOINTS_H
#define RUNDIR_CHECKPOINTS_H

/* Serves TOPIC_CHECKPOINT and TOPIC_RESTORE from a run directory. A thread writes the files, so
 * that the master goes on meanwhile. Of the checkpoints that a task makes faster than that, only
 * the latest is written. */

#include "engine/run.h"
#include "rundir/chore.h"
#include "rundir/leases/team.h"
#include "rundir/notice.h"

struct checkpoints {
    struct handler handler;
    const struct rundir *run;
    struct team *team;
    void (*note)(const struct notice *notice);
    struct hash_map holders; /* the ranks whose present task has a checkpoint */
    struct buffer finished;  /* keys, as hashes, of such tasks since the last pause */
    struct hash_map listed;  /* the files, as of `listed_at` */
    double listed_at;
    struct chore writer;

    /* Shared with the writer. */
    pthread_mutex_t mutex;
    struct buffer queue; /* each a struct file_change */
    size_t queued_bytes;
    _Atomic bool failed;
    struct error failure;
};

/* `next` is the rest of the chain of handlers. */
void checkpoints_open(struct checkpoints *checkpoints, const struct rundir *run, struct team *team,
                      void (*note)(const struct notice *notice), struct handler *next);

/* Writes what is left. Call it after the journal's last flush. */
bool checkpoints_close(struct checkpoints *checkpoints, struct error *error);

#endif
