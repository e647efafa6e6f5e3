#ifndef LEASES_PEERS_H
#define LEASES_PEERS_H

/* What one job remembers of the others' leases. Times are its own, and -INFINITY for never. */

#include "rundir/leases/lease.h"

struct peer_view {
    uint64_t job;
    enum lease_state state; /* until its lease has been understood, it passes for working */
    uint64_t beat;
    uint64_t workers;
    uint64_t spare;
    uint64_t recorded;
    double read;    /* when its lease was last read */
    double moved;   /* when its beat was last found changed */
    double alive;   /* the reading before that one; it was alive afterwards */
    double silence; /* from `moved` to `read` */
    bool evicted;   /* or about to be */
};

/* In the order of their ids. {0} is empty. */
struct peers {
    struct peer_view *items;
    size_t count;
    uint64_t heard; /* results that they recorded while they were watched */
};

/* Keeps those of the listing, apart from `self`. If memory runs out, nothing changes. */
void peers_update(struct peers *peers, const struct listing *listing, uint64_t self);

/* The first with this id or a higher one, going round; NULL if there is none at all. */
struct peer_view *peers_from(const struct peers *peers, uint64_t job);
struct peer_view *peers_find(const struct peers *peers, uint64_t job);

/* `lease` is NULL if it cannot be understood, which is silence too. */
void peers_hear(struct peers *peers, struct peer_view *peer, const struct lease *lease, double now);

#endif
