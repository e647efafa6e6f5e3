#ifndef RUNDIR_JOINING_H
#define RUNDIR_JOINING_H

#include "rundir/visit.h"

enum joining { JOINING_READY, JOINING_REFUSED, JOINING_TOO_LATE };

/* Checks that the request is for the same work as the round that the admission named. If so, the
 * visit's run is open, with that round's manifest. */
enum joining joining_prepare(struct visit *visit, struct notice *why);

#endif
