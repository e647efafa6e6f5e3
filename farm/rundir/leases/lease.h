#ifndef LEASES_LEASE_H
#define LEASES_LEASE_H

/* What the jobs of a run tell each other through its folder: each keeps one lease, and at times one
 * ask. docs/format.md has their files. */

#include "rundir/leases/share.h"

/* A lease or a claim whose beat has stood still this long is dead. */
enum { STALE_SECONDS = 20 };

/* The files store these numbers. */
enum lease_state {
    LEASE_WORKING,
    LEASE_IDLE,
    LEASE_FINISHING, /* it writes the outputs of the complete run */
    LEASE_STOPPING,  /* it was the last to be stopped, and writes the outputs so far */
    LEASE_LEFT,      /* it was stopped, and its blocks are free at once */
    LEASE_STATES,
};

/* Whether a job in this state still takes tasks. */
static inline bool lease_is_open(enum lease_state state)
{
    return state == LEASE_WORKING || state == LEASE_IDLE;
}

/* "Give me some of your tasks." */
struct ask {
    uint64_t from;
    uint64_t to;
    uint64_t number; /* rises with each ask of a job */
    uint64_t workers;
    uint64_t load; /* the unfinished tasks that it holds */
};

struct answer {
    uint64_t to;
    uint64_t number;
    struct task_block gift; /* may be empty */
    bool final;             /* the giver was working, and had a worker for each of its tasks */
};

/* The arrays are borrowed. */
struct lease {
    uint64_t round;
    uint64_t beat;
    enum lease_state state;
    uint64_t workers;
    uint64_t spare;    /* tasks that it would share */
    uint64_t recorded; /* results */
    const struct task_block *blocks;
    size_t block_count;
    const struct answer *answers;
    size_t answer_count;
};

/* What one listing of the folder shows. */
struct listing {
    const uint64_t *jobs; /* that have a lease, in rising order */
    size_t job_count;
    const struct ask *asks;
    size_t ask_count;
};

#endif
