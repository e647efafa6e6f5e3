#ifndef LEASES_PROTOCOL_H
#define LEASES_PROTOCOL_H

/* How jobs divide a run's tasks. It is pure: events in, actions out, no clock and no I/O.
 *
 * The job that opens a round holds every task. A job that runs short asks one other, which cuts a
 * block off its share and answers in its lease. So a task has one holder however late writes show.
 * Each job watches the next in the order of their ids. Whoever removes a dead job's lease inherits
 * its blocks. Any mistake costs time and never a result: when no job is working, the journals
 * decide, and the lowest id takes whatever they lack.
 *
 * A job is
 *     working    it holds tasks, or a gift that has not been collected
 *     idle       it holds none, and looks for some
 *     relieved   it asked while it was idle, and a job that was still working had none left to
 * start. That one becomes idle later, so the last job is never relieved. It may go. finished   the
 * journals have every task
 *
 * Time passes in looks. Each begins with protocol_listed, and ends when protocol_next says WAIT.
 * states.c leads through a look, giving.c answers asks, watching.c reads leases, and seeking.c
 * asks.
 */

#include "rundir/leases/lease.h"

enum protocol_state { PROTOCOL_WORKING, PROTOCOL_IDLE, PROTOCOL_RELIEVED, PROTOCOL_FINISHED };

enum step_kind {
    STEP_WAIT,
    STEP_READ,     /* the lease of `job`; answer with protocol_read unless it is gone */
    STEP_EVICT,    /* remove that lease; if that succeeds, answer with protocol_inherit */
    STEP_PUBLISH,  /* protocol_lease */
    STEP_ASK,      /* leave `ask` in the folder */
    STEP_WITHDRAW, /* remove it */
    STEP_REFRESH,  /* read the journals; answer with protocol_refreshed */
};

struct step {
    enum step_kind kind;
    uint64_t job;
    struct ask ask;
};

struct protocol_setup {
    uint64_t job;
    uint64_t round;
    uint64_t workers;
    uint64_t tasks;
    const struct wanted *wanted;
    uint64_t opener; /* the job that opened the round, which may be this one */
    bool stays;      /* to the end, and is never relieved */
};

struct protocol;

struct protocol *protocol_new(const struct protocol_setup *setup, double now);
void protocol_free(struct protocol *protocol);

/* The job's own work. `seconds` is the time that the finished task took. */
bool protocol_take(struct protocol *protocol, uint64_t *task);
void protocol_finished(struct protocol *protocol, double seconds);

/* The unfinished tasks that it holds, taken or not. */
uint64_t protocol_load(const struct protocol *protocol);

/* Tasks that were taken and are not finished. Beside other jobs, the workers may hold only as many
 * as they will soon start. The excess is to be fetched back from them and restored. */
uint64_t protocol_taken(const struct protocol *protocol);
bool protocol_has_excess(const struct protocol *protocol);
void protocol_restore(struct protocol *protocol, uint64_t task);

/* `now` is in seconds, on a clock that no other job needs to share. */
bool protocol_is_due(const struct protocol *protocol, double now);
void protocol_listed(struct protocol *protocol, double now, const struct listing *listing);
struct step protocol_next(struct protocol *protocol);

/* `lease` is NULL if the file cannot be understood. `dead` says that its job is known to be. */
void protocol_read(struct protocol *protocol, uint64_t job, const struct lease *lease, bool dead);
void protocol_inherit(struct protocol *protocol, const struct lease *lease);
void protocol_refreshed(struct protocol *protocol, bool complete);

/* Another job has removed this one's lease, and so has its blocks. */
void protocol_evicted(struct protocol *protocol);

enum protocol_state protocol_state(const struct protocol *protocol);

/* Without its beat. Valid until the next event. */
struct lease protocol_lease(const struct protocol *protocol);

/* The other jobs at the last look, and the results that they were seen to record. */
size_t protocol_peers(const struct protocol *protocol);
uint64_t protocol_heard(const struct protocol *protocol);

#endif
