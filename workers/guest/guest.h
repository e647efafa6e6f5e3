#ifndef GUEST_GUEST_H
#define GUEST_GUEST_H

/* The interpreter's end of wire/channel.h, for any program that runs tasks:
 *
 *     guest_open
 *     guest_next gives GUEST_JOB:  prepare, then guest_ready or guest_refuse
 *     guest_next gives GUEST_TASK: run it, then guest_finish
 *     guest_next gives GUEST_END:  exit with status 0
 *
 * These functions end the process if the rank has gone or memory has run out. */

#include "guest/state.h"

enum guest_event { GUEST_JOB, GUEST_TASK, GUEST_END };

void guest_open(struct guest *guest);
enum guest_event guest_next(struct guest *guest);

void guest_ready(struct guest *guest);
void guest_refuse(struct guest *guest, const char *why);

/* Fills in the outcome's times and attempts. */
void guest_finish(struct guest *guest, struct outcome *outcome);

/* Adds lines to the log after what the task printed, even if that was cut. */
void guest_log(struct guest *guest, struct bytes text);

/* Asks the master, from a task or a job's set-up, and waits. An empty answer means that nobody
 * knows, and is all that a fork gets. It is valid until the next question, or the end of the task
 * or set-up. */
struct bytes guest_ask(struct guest *guest, enum topic topic, struct bytes body);

/* Tells the master at once, and does not wait. A fork tells nothing. */
void guest_tell(struct guest *guest, enum topic topic, struct bytes body);

/* For a long task. Outside a task, and in a fork, these do nothing. guest_restore gives the state
 * that an earlier attempt saved, which is valid as an answer is, or else nothing. */
void guest_checkpoint(struct guest *guest, struct bytes state);
struct bytes guest_restore(struct guest *guest);
void guest_progress(struct guest *guest, double done, double total);

/* Notes that more or fewer bytes of shared data are mapped, which a memory limit leaves out. */
void guest_count_shared(struct guest *guest, int64_t bytes);

void guest_report_source(struct guest *guest, const char *name, const char *path);

/* The random stream of the present task, or else of the job's set-up. */
struct hash guest_stream(const struct guest *guest);

/* Whether this process is a copy that a task made by fork(). */
bool guest_is_fork(void);

#endif
