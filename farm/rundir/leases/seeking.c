/* What a job does when it is short of tasks: it asks for some, is relieved, or finishes the run. */

#include <math.h>

#include "base/hash.h"
#include "rundir/leases/protocol_state.h"

/* The wait, in seconds, for results and leases that do not show yet. */
static const double late_writes = 2;

/* An idle job reads at most so many journals a second to see whether the run is complete. */
static const double journals_a_second = 10;

/* A job reads at least so many leases in vain before it goes. */
enum { LEAST_SAMPLE = 12 };

void seeking_refresh(struct protocol *protocol)
{
    const struct step *steps = (const struct step *)protocol->steps.data;
    for (size_t i = protocol->steps_done; i < protocol->steps.size / sizeof *steps; i++)
        if (steps[i].kind == STEP_REFRESH)
            return;
    protocol_add_step(protocol, (struct step){.kind = STEP_REFRESH});
}

/* The lease must show a gift before the giver learns that it was collected. */
void seeking_withdraw(struct protocol *protocol)
{
    if (protocol->changed)
        protocol_add_step(protocol, (struct step){.kind = STEP_PUBLISH});
    protocol_add_step(protocol, (struct step){STEP_WITHDRAW, .ask = protocol->ask});
    protocol->ask.to = 0;
}

void seeking_hear(struct protocol *protocol, const struct lease *lease)
{
    const struct answer *answer = giving_find(lease->answers, lease->answer_count, &protocol->ask);
    if (answer) {
        protocol_acquire(protocol, answer->gift);
        if (answer->gift.used)
            seeking_refresh(protocol);
        protocol->refused |=
            protocol->asked_idle && answer->final && task_block_is_empty(answer->gift);
        protocol_update_state(protocol);
    }
    if (answer || !lease_is_open(lease->state))
        seeking_withdraw(protocol);
}

static bool is_current(const struct protocol *protocol, const struct peer_view *peer)
{
    return protocol->now - peer->read <= SUSPECT_SECONDS;
}

/* Drawn by what each has to spare, so that jobs which ask together do not all choose the same. A
 * job whose workers are all busy asks only one that has much more. */
static const struct peer_view *choose_giver(const struct protocol *protocol)
{
    const struct peers *peers = &protocol->peers;
    const uint64_t workers = protocol->setup.workers;
    const double bar = protocol_load(protocol) < workers
                           ? 0
                           : 1 + 2 * (double)protocol->share.stock / (double)workers;
    const struct hash seed = {protocol->setup.job, protocol->ask.number};
    const struct peer_view *chosen = NULL;
    double total = 0;
    for (size_t i = 0; i < peers->count; i++) {
        const struct peer_view *peer = &peers->items[i];
        const double surplus = (double)peer->spare - bar * (double)peer->workers;
        if (peer->state != LEASE_WORKING || peer->evicted || peer->silence > SUSPECT_SECONDS ||
            !is_current(protocol, peer) || surplus <= 0)
            continue;
        total += surplus;
        if (ldexp((double)hash_mix(seed, peer->job, 0).low, -64) * total <= surplus)
            chosen = peer;
    }
    return chosen;
}

struct overview {
    const struct peer_view *working; /* of those that seem to be, the one that was read last */
    bool any_silent;                 /* of those */
    bool any_busy;                   /* of those, by a current reading */
    bool any_lower;                  /* idle, with a lower id */
    size_t current;                  /* readings */
    double oldest;                   /* reading */
};

static struct overview survey(const struct protocol *protocol)
{
    struct overview all = {.oldest = protocol->now};
    for (size_t i = 0; i < protocol->peers.count; i++) {
        const struct peer_view *peer = &protocol->peers.items[i];
        const bool working = peer->state == LEASE_WORKING || peer->evicted;
        if (working && (!all.working || peer->moved > all.working->moved))
            all.working = peer;
        all.any_silent |= working && (peer->silence > SUSPECT_SECONDS || peer->evicted);
        all.any_busy |= working && is_current(protocol, peer);
        all.any_lower |= peer->state == LEASE_IDLE && peer->job < protocol->setup.job;
        all.current += is_current(protocol, peer);
        all.oldest = fmin(all.oldest, peer->read);
    }
    return all;
}

static void ask_of(struct protocol *protocol, const struct peer_view *giver)
{
    protocol->ask = (struct ask){protocol->setup.job, giver->job, protocol->ask.number + 1,
                                 protocol->setup.workers, protocol_load(protocol)};
    protocol->asked_idle = protocol->state != PROTOCOL_WORKING;
    protocol->stirred = protocol->now;
    protocol_add_step(protocol, (struct step){STEP_ASK, .ask = protocol->ask});
}

static void check_completion(struct protocol *protocol)
{
    if (protocol->now < protocol->next_check)
        return;
    protocol->next_check = protocol->now + (double)protocol->peers.count / journals_a_second;
    seeking_refresh(protocol);
}

static void act_idle(struct protocol *protocol)
{
    const struct overview all = survey(protocol);
    if (!all.working) {
        if (isnan(protocol->deserted))
            protocol->deserted = protocol->stirred = protocol->now;
        check_completion(protocol);
        return;
    }
    protocol->deserted = NAN;
    const bool sampled = all.current >= LEAST_SAMPLE || all.current == protocol->peers.count;
    /* Among many jobs, it would take long to read every lease again. */
    if (sampled && !all.any_busy)
        check_completion(protocol);
    if (!protocol->refused && !all.working->evicted)
        ask_of(protocol, all.working);
    else if (!all.any_silent && sampled && !protocol->setup.stays)
        protocol_enter(protocol, PROTOCOL_RELIEVED);
}

void seeking_act(struct protocol *protocol)
{
    if (protocol->ask.to || !protocol_is_short(protocol))
        return;
    const struct peer_view *giver = choose_giver(protocol);
    if (giver)
        ask_of(protocol, giver);
    else if (protocol->state == PROTOCOL_IDLE)
        act_idle(protocol);
}

void protocol_refreshed(struct protocol *protocol, bool complete)
{
    if (complete) {
        protocol_enter(protocol, PROTOCOL_FINISHED);
        return;
    }
    share_recount(&protocol->share);
    protocol_update_state(protocol);
    const struct overview all = survey(protocol);
    if (!all.working && !all.any_lower && all.oldest - protocol->deserted >= late_writes) {
        protocol_acquire(protocol, (struct task_block){.end = protocol->setup.tasks, .used = true});
        protocol_update_state(protocol);
    }
}
