#ifndef RUNDIR_CLAIM_H
#define RUNDIR_CLAIM_H

/* The right to write a run directory. On one host a file lock decides. Between hosts, where locks
 * cannot be trusted, the holder rewrites the claim every second, and one that stays unchanged for
 * CLAIM_STALE_SECONDS is dead. */

#include "rundir/notice.h"

enum { CLAIM_STALE_SECONDS = 20 };

struct claim;

/* NULL if another run is alive in the folder. Before a long wait, `waiting` is given the reason.
 * The heartbeat is a thread, which takes no signals and makes no MPI calls. */
struct claim *claim_take(const char *folder, void (*waiting)(const struct notice *why),
                         struct error *error);

/* False once another run has taken over, as it may if this one was frozen. Cheap. */
bool claim_held(struct claim *claim, struct error *error);

void claim_release(struct claim *claim);

/* Whether a run seems to be going on in the folder. Changes nothing and does not wait. */
bool claim_is_live(const char *folder);

#endif
