#ifndef ENGINE_MASTER_H
#define ENGINE_MASTER_H

/* What the master's two halves share: dispatch.c sends tasks out, and master.c takes reports in. */

#include "engine/farm.h"
#include "engine/placement.h"
#include "engine/turns.h"

enum { REPORTS_A_TURN = 32 };

struct peer {
    struct id_list held;
    struct task_queue bound;
    bool engaged; /* it has the job */
    bool halting;
    uint64_t heard;
    double silence;
};

struct master {
    struct rankfarm_farm *farm;
    const struct rules *rules;
    struct bytes setup;
    struct task_source *source;
    struct task_sink *sink;
    struct scheduler *scheduler;
    struct peer *peers; /* by rank */
    struct task_queue returned;
    struct id_list cancelling; /* held tasks, which may yet be returned before they are dropped */
    struct turns turns;
    struct buffer report;
    enum supply supply; /* as the source last said */
    bool finished;
    enum run_status status; /* RUN_DONE until something stops the run */
    struct error *error;
    bool halted;
    int halting;
    double watched;
    double reminded; /* when, or 0 */
    double pace;
};

static inline uint32_t master_worker_of(const struct master *master, int rank)
{
    return (uint32_t)(rank - master->farm->first_worker);
}

static inline void master_stop_unless(struct master *master, bool going_on)
{
    if (!going_on)
        master_stop(master, RUN_STOPPED, "the run was stopped");
}

static inline void master_check_memory(struct master *master, bool failed)
{
    if (failed)
        master_stop(master, RUN_REFUSED, "the master ran out of memory");
}

/* Does what the scheduler says, and returns whether that was anything. */
bool dispatch(struct master *master);

/* A rank no longer holds these tasks. The first is for a finished one, and false if the rank never
 * held it. */
bool dispatch_release(struct master *master, int rank, uint64_t id);
void dispatch_returned(struct master *master, int rank, uint32_t count, struct bytes tasks);
void dispatch_cancelled(struct master *master, int rank, uint64_t id);

#endif
