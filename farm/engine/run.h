#ifndef ENGINE_RUN_H
#define ENGINE_RUN_H

/* A run of one job, as its owner on rank 0 sees it. The owner gives a source of tasks, a sink for
 * what comes back, and handlers for what interpreters ask. Each is the first member of a structure
 * of the owner's, or lies within one (base/container.h). What they are given is valid during the
 * call. One that returns false stops the run; results that were finished are still delivered. */

#include <poll.h>

#include "base/error.h"
#include "base/status.h"
#include "engine/scheduler.h"
#include "rankfarm.h"
#include "wire/records.h"

struct master;

struct task_source {
    /* With SUPPLY_MORE it has filled in a task, which must stay valid until the next call. After
     * SUPPLY_LATER it is asked again many times a second, while some worker has room. */
    enum supply (*next)(struct task_source *source, struct task *task);

    /* Only for master_recall: the source has this task again. */
    void (*take_back)(struct task_source *source, uint64_t id);
};

struct result {
    uint64_t id;
    struct outcome outcome;
    int rank;
    const char *host;
};

/* Who waits for an answer. It may be kept until the run ends. */
struct asker {
    int rank;
    uint64_t serial; /* 0 for a note, which wants no answer */
};

struct inquiry {
    struct asker asker;
    const char *host;
    uint64_t task; /* its id, or NO_TASK in the job's set-up */
    enum topic topic;
    struct bytes body;
};

/* Serves some topics. A question that no handler of the chain takes gets an empty answer. */
struct handler {
    /* Returns whether it takes the question or note. If so it owes a master_answer, now or later.
     */
    bool (*hear)(struct handler *handler, struct master *master, const struct inquiry *inquiry);

    /* These two may be NULL. They are called after the sink's functions of the same names. */
    void (*result)(struct handler *handler, struct master *master, const struct result *result);
    void (*pause)(struct handler *handler, struct master *master);

    struct handler *next;
};

/* Any function may be NULL. Each task comes to `result` or `cancelled` once, in any order. */
struct task_sink {
    bool (*result)(struct task_sink *sink, const struct result *result);
    bool (*cancelled)(struct task_sink *sink, uint64_t id);
    bool (*output)(struct task_sink *sink, uint64_t id, int rank, struct bytes lines);
    bool (*sourced)(struct task_sink *sink, struct bytes name, struct bytes path,
                    struct bytes content);

    /* Words for the user about a wait that has become long. */
    void (*remind)(struct task_sink *sink, const char *words);

    /* Called between messages, many times a second. */
    bool (*pause)(struct task_sink *sink, struct master *master);

    /* NULL, or events that end the master's sleep. `pause` must deal with them, and may change
     * them. */
    const struct pollfd *wake;

    struct handler *handlers;
};

/* Rank 0's part of rankfarm_farm_run. The run is done when the source has ended and no task is
 * left. The error is set unless it is. The set-up is borrowed. */
enum run_status master_run(rankfarm_farm *farm, const struct rules *rules, struct bytes setup,
                           struct task_source *source, struct task_sink *sink, struct error *error);

/* The rest is for the functions of a sink or a handler. */

/* Adds a task that only this worker, counted from 0, may run. It starts when the worker has
 * finished what it holds, and a worker's bound tasks run in their order. The task is copied. */
void master_bind(struct master *master, uint32_t worker, const struct task *task);

/* Drops a task that the source has given or that was bound, and ends its interpreter if it is
 * running. Its result may still come first. Does nothing if the task is no longer here. */
void master_cancel(struct master *master, uint64_t id);

/* Asks the workers for some of the tasks that they have not started, and gives the source those
 * that have come back so far. Call it at each pause until the source has enough. */
void master_recall(struct master *master);

/* Sends SIGINT to the interpreter that is running a task. Does nothing if none is. */
void master_interrupt(struct master *master, uint64_t id);

/* The rank that holds a task, started or not, or else -1. */
int master_rank_of(const struct master *master, uint64_t id);

/* The answer is copied. Does nothing for a note, or if that interpreter no longer waits. */
void master_answer(struct master *master, struct asker asker, struct bytes answer);

/* Stops the run. Only the first reason counts. */
void master_stop(struct master *master, enum run_status status, const char *why);

#endif
