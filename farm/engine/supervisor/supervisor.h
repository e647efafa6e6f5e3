#ifndef SUPERVISOR_SUPERVISOR_H
#define SUPERVISOR_SUPERVISOR_H

/* A rank's interpreter, supervised: batches go in and reports come out. The supervisor enforces the
 * job's rules, replaces an interpreter that dies, and retries or fails the task that it was on.
 * Only supervisor_wait, supervisor_halt, supervisor_end and supervisor_free block. */

#include <poll.h>

#include "engine/supervisor/options.h"
#include "wire/channel.h"

struct supervisor;

/* Starts the interpreter at once, so that it warms up. NULL if memory has run out. */
struct supervisor *supervisor_new(const struct supervisor_options *options);
void supervisor_free(struct supervisor *supervisor);

/* How long an interpreter may take to start before that is reported, and be silent between tasks
 * before it is replaced; 20 s at first. One that retires has a quarter of this to exit. */
void supervisor_set_patience(struct supervisor *supervisor, double seconds);

/* `setup` is borrowed until supervisor_end. */
void supervisor_begin(struct supervisor *supervisor, const struct rules *rules, struct bytes setup);
void supervisor_end(struct supervisor *supervisor);

/* Takes the buffer. */
void supervisor_add(struct supervisor *supervisor, struct buffer *tasks, uint64_t count);

/* These are answered in a report. A halt keeps finished results and drops the other tasks. */
void supervisor_recall(struct supervisor *supervisor, uint64_t most);
void supervisor_halt(struct supervisor *supervisor);

/* Drops a task that has not started, or ends the interpreter that runs it. The report then has a
 * RECORD_CANCELLED, unless the task has finished or been given back first. */
void supervisor_cancel(struct supervisor *supervisor, uint64_t task);

/* Sends the interpreter SIGINT if it is running that task. The signal may still arrive too late. */
void supervisor_interrupt(const struct supervisor *supervisor, uint64_t task);

/* Answers a RECORD_QUESTION; empty if nobody knows. An answer that nobody waits for any longer is
 * dropped. */
void supervisor_answer(struct supervisor *supervisor, uint64_t serial, struct bytes answer);

/* Does what is due. Returns whether the interpreter had anything to say. */
bool supervisor_step(struct supervisor *supervisor);

/* Sleeps until supervisor_step has something to do, or one of the events in `wake`, which may be
 * NULL, has come, for at most `seconds`. */
void supervisor_wait(const struct supervisor *supervisor, double seconds,
                     const struct pollfd *wake);

/* Swaps a report that is due into `report`, which must be empty. Until its reports are taken, a
 * supervisor holds the interpreter back. */
bool supervisor_take_report(struct supervisor *supervisor, struct buffer *report);

size_t supervisor_batches(const struct supervisor *supervisor);
bool supervisor_is_ready(const struct supervisor *supervisor);
bool supervisor_awaits_answer(const struct supervisor *supervisor);

/* The bytes of a large result that is on its way. */
size_t supervisor_arriving(const struct supervisor *supervisor);

#endif
