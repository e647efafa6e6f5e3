/* Reads a few leases at each look, however many jobs there are, and evicts the dead. */

#include <math.h>

#include "rundir/leases/protocol_state.h"

enum { MOST_VISITS = 4 };

static void read_lease(struct protocol *protocol, uint64_t job)
{
    const struct step *steps = (const struct step *)protocol->steps.data;
    for (size_t i = protocol->steps_done; i < protocol->steps.size / sizeof *steps; i++)
        if (steps[i].kind == STEP_READ && steps[i].job == job)
            return;
    if (peers_find(&protocol->peers, job))
        protocol_add_step(protocol, (struct step){STEP_READ, .job = job});
}

/* The jobs that follow a silent one have lost their watcher, and may have died with it. So the
 * watch reaches twice as far with each second of silence, up to a job that is alive. */
static void watch_successors(struct protocol *protocol)
{
    const struct peers *peers = &protocol->peers;
    const struct peer_view *peer = peers_from(peers, protocol->setup.job);
    const size_t reach = (size_t)fmin(exp2(fmax(peer->silence - 2, 0)), (double)peers->count);
    for (size_t i = 0; i < reach; i++, peer = peers_from(peers, peer->job + 1)) {
        read_lease(protocol, peer->job);
        if (protocol->now - peer->alive < SUSPECT_SECONDS)
            break;
    }
}

void watching_plan(struct protocol *protocol)
{
    const struct peers *peers = &protocol->peers;
    if (peers->count == 0)
        return;
    watch_successors(protocol);
    read_lease(protocol, protocol->ask.to);
    if (protocol->ask.number == 0 && protocol->state == PROTOCOL_IDLE && !protocol->refused)
        read_lease(protocol, protocol->setup.opener);
    const bool seeking =
        protocol_is_short(protocol) &&
        (protocol_is_unsettled(protocol) || protocol->last_progress == protocol->now ||
         (protocol->state == PROTOCOL_IDLE && !protocol->setup.stays));
    for (int visit = 0; visit < (seeking ? MOST_VISITS : 1); visit++) {
        protocol->last_visited = peers_from(peers, protocol->last_visited + 1)->job;
        read_lease(protocol, protocol->last_visited);
    }
}

void protocol_read(struct protocol *protocol, uint64_t job, const struct lease *lease, bool dead)
{
    struct peer_view *peer = peers_find(&protocol->peers, job);
    const bool outdated = lease && lease->round < protocol->setup.round;
    peers_hear(&protocol->peers, peer, lease, protocol->now);
    if (lease && job == protocol->ask.to)
        seeking_hear(protocol, lease);
    if (peer->evicted ||
        !(dead || outdated || peer->state == LEASE_LEFT || peer->silence > STALE_SECONDS))
        return;
    peer->evicted = true;
    protocol_add_step(protocol, (struct step){STEP_EVICT, .job = job});
    read_lease(protocol, peers_from(&protocol->peers, job + 1)->job);
}

void protocol_inherit(struct protocol *protocol, const struct lease *lease)
{
    if (lease->round != protocol->setup.round || lease->block_count == 0)
        return;
    for (size_t i = 0; i < lease->block_count; i++)
        protocol_acquire(protocol, (struct task_block){lease->blocks[i].first, 0,
                                                       lease->blocks[i].end, .used = true});
    seeking_refresh(protocol);
}
