#include "rundir/leases/peers.h"

#include <math.h>
#include <stdlib.h>

void peers_update(struct peers *peers, const struct listing *listing, uint64_t self)
{
    struct peer_view *items = reallocarray(NULL, listing->job_count + 1, sizeof *items);
    if (!items)
        return;
    size_t count = 0;
    for (size_t i = 0, old = 0; i < listing->job_count; i++) {
        const uint64_t job = listing->jobs[i];
        while (old < peers->count && peers->items[old].job < job)
            old++;
        if (old < peers->count && peers->items[old].job == job && !peers->items[old].evicted)
            items[count++] = peers->items[old];
        else if (job != self)
            items[count++] =
                (struct peer_view){job, LEASE_WORKING, .read = -INFINITY, .alive = -INFINITY};
    }
    free(peers->items);
    peers->items = items;
    peers->count = count;
}

struct peer_view *peers_from(const struct peers *peers, uint64_t job)
{
    size_t low = 0;
    for (size_t high = peers->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (peers->items[middle].job < job)
            low = middle + 1;
        else
            high = middle;
    }
    return peers->count > 0 ? &peers->items[low % peers->count] : NULL;
}

struct peer_view *peers_find(const struct peers *peers, uint64_t job)
{
    struct peer_view *peer = peers_from(peers, job);
    return peer && peer->job == job ? peer : NULL;
}

void peers_hear(struct peers *peers, struct peer_view *peer, const struct lease *lease, double now)
{
    const bool first = isinf(peer->read);
    if (first || (lease && lease->beat != peer->beat)) {
        peer->alive = peer->read;
        peer->moved = now;
    }
    peer->read = now;
    peer->silence = now - peer->moved;
    if (!lease)
        return;
    if (!first && lease->recorded > peer->recorded)
        peers->heard += lease->recorded - peer->recorded;
    peer->state = lease->state;
    peer->beat = lease->beat;
    peer->workers = lease->workers;
    peer->spare = lease->spare;
    peer->recorded = lease->recorded;
}
