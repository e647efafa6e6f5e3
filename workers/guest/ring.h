#ifndef GUEST_RING_H
#define GUEST_RING_H

/* The guest's way to its supervisor. Only this folder uses it. */

#include "guest/state.h"

_Noreturn void guest_give_up(const char *why);

void ring_write(struct guest *guest, struct bytes bytes);

/* Writes `staging`, and empties it. */
void ring_write_staged(struct guest *guest);

/* Tells the supervisor that the channel is worth a look. */
void ring_announce(struct guest *guest);

/* Sleeps until the supervisor has done something. The caller sets the channel's `waiting`, checks
 * its condition again, and only then calls this. */
void ring_await_supervisor(struct guest *guest);

/* Waits until the supervisor has read all that was written. */
void ring_flush(struct guest *guest);

#endif
