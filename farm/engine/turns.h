#ifndef ENGINE_TURNS_H
#define ENGINE_TURNS_H

/* Lets one interpreter do a piece of work before the others, for farm_first() and for fetching
 * shared data. The first to ask for a key gets the turn, and later ones wait. When it succeeds,
 * all go on. When it fails or ends, the one that has waited longest gets the turn. */

#include "engine/run.h"

/* {0} is empty. */
struct turns {
    struct buffer keys;    /* of struct turn */
    struct buffer waiters; /* of struct waiter, oldest first */
};

/* As a handler's `hear`. */
bool turns_hear(struct turns *turns, struct master *master, const struct inquiry *inquiry);

void turns_free(struct turns *turns);

#endif
