#ifndef SUPERVISOR_INTERPRETER_H
#define SUPERVISOR_INTERPRETER_H

/* One life of an interpreter, as the supervisor sees it. This file moves bytes both ways and notes
 * the facts; it decides nothing. A faulty package can write anywhere in the channel, so all that
 * comes from there is checked. */

#include <poll.h>

#include "engine/supervisor/batches.h"
#include "engine/supervisor/capture.h"
#include "engine/supervisor/process.h"

struct interpreter {
    struct process process;
    struct feed feed;
    struct capture capture;
    uint64_t tail; /* of the ring */

    uint64_t jobs;     /* that it was given */
    uint64_t results;  /* that it has sent */
    uint64_t question; /* the serial of the one that waits for an answer, or 0 */
    bool refused;      /* the job, and has reported why */
    bool damaged;      /* its channel holds nonsense */
    bool ended;

    /* These count no time during which the supervisor was suspended, or kept it waiting. */
    double looked;
    double quiet_seconds; /* since anything last passed either way */
    uint64_t task;        /* which is running, or NO_TASK */
    int64_t task_since;
    double task_seconds;

    uint64_t resident; /* bytes; measured only under a memory limit */
    double resident_due;

    struct task_progress progress; /* as last reported */
    double progress_due;           /* in the task's seconds */
};

bool interpreter_start(struct interpreter *interpreter, const struct supervisor_options *options,
                       struct error *error);

void interpreter_give_job(struct interpreter *interpreter, const struct rules *rules,
                          struct bytes setup, uint64_t lockstep);
void interpreter_answer(struct interpreter *interpreter, uint64_t serial, struct bytes answer);

/* Offers it new batches, and sends what it will take. */
void interpreter_feed(struct interpreter *interpreter, struct batches *batches);

/* Reads what it has sent, and brings the facts up to date. Returns whether the supervisor is
 * wanted again soon. */
bool interpreter_listen(struct interpreter *interpreter, struct batches *batches,
                        struct outbox *outbox);

/* The seconds since the last call, or as many of them as count. */
double interpreter_tick(struct interpreter *interpreter, const struct outbox *outbox);

void interpreter_measure_memory(struct interpreter *interpreter);

/* Reports a task that has run for a while, and again when its progress changes. */
void interpreter_report_progress(struct interpreter *interpreter, struct outbox *outbox);

void interpreter_report_slow_start(const struct interpreter *interpreter, double seconds,
                                   struct outbox *outbox);

/* Whether it has run the set-up of its latest job. */
bool interpreter_is_ready(const struct interpreter *interpreter);

/* Sleeps until it has something to say or `wake` happens, for at most `seconds`. */
void interpreter_wait(const struct interpreter *interpreter, const struct outbox *outbox,
                      double seconds, struct pollfd wake);

/* Ends it, if it lives, and keeps its whole records and its last output. */
void interpreter_finish(struct interpreter *interpreter, struct batches *batches,
                        struct outbox *outbox);

/* After interpreter_finish. */
void interpreter_release(struct interpreter *interpreter);

#endif
