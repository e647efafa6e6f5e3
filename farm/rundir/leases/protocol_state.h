#ifndef LEASES_PROTOCOL_STATE_H
#define LEASES_PROTOCOL_STATE_H

/* What the protocol's files share. All times are in seconds. */

#include "rundir/leases/peers.h"
#include "rundir/leases/protocol.h"

/* A peer that is silent for so long may be dead, and a reading of this age is out of date. */
#define SUSPECT_SECONDS 4.0

struct protocol {
    struct protocol_setup setup;
    enum protocol_state state;

    struct share share;
    uint64_t taken;
    uint64_t most_taken;
    uint64_t recorded;
    double task_seconds; /* lately */
    bool progressed;     /* since the last look */
    double last_progress;

    struct peers peers;
    uint64_t last_visited;
    struct buffer answers;
    struct ask ask; /* its own; `to` is 0 if there is none */
    bool asked_idle;
    bool refused;      /* by a working job, since it became idle */
    double deserted;   /* since when no job has been working, or NaN */
    double next_check; /* of the journals, while it is idle */

    bool looking;
    struct buffer steps;
    size_t steps_done;
    bool changed;   /* the lease, in a way that others wait for */
    double clock;   /* the caller's, at the last look */
    double now;     /* the time that it has listened */
    double stirred; /* when something last happened that others will react to */
};

static inline void protocol_add_step(struct protocol *protocol, struct step step)
{
    buffer_add(&protocol->steps, &step, sizeof step);
}

static inline struct answer *protocol_answers(const struct protocol *protocol, size_t *count)
{
    *count = protocol->answers.size / sizeof(struct answer);
    return (struct answer *)protocol->answers.data;
}

/* states.c */
bool protocol_has_work(const struct protocol *protocol);
bool protocol_is_short(const struct protocol *protocol);
bool protocol_is_unsettled(const struct protocol *protocol);
uint64_t protocol_spare(const struct protocol *protocol);
void protocol_acquire(struct protocol *protocol, struct task_block block);
void protocol_enter(struct protocol *protocol, enum protocol_state state);
void protocol_update_state(struct protocol *protocol);

/* giving.c */
void giving_answer(struct protocol *protocol, const struct listing *listing);
const struct answer *giving_find(const struct answer *answers, size_t count, const struct ask *ask);

/* watching.c */
void watching_plan(struct protocol *protocol);

/* seeking.c */
void seeking_hear(struct protocol *protocol, const struct lease *lease);
void seeking_withdraw(struct protocol *protocol);
void seeking_refresh(struct protocol *protocol);
void seeking_act(struct protocol *protocol);

#endif
