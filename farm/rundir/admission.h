#ifndef RUNDIR_ADMISSION_H
#define RUNDIR_ADMISSION_H

/* How a job gets into a run directory. If no other is alive there, it takes the claim, which lets
 * it open a round, and keeps that until it has a lease. Otherwise it joins their round or is
 * refused.
 */

#include "rundir/leases/occupancy.h"
#include "rundir/observer.h"

enum admitted { ADMITTED_NOT, ADMITTED_STOPPED, ADMITTED_TO_OPEN, ADMITTED_TO_JOIN };

/* Set the first three members, and leave the rest 0. */
struct admission {
    const char *folder;
    struct observer *observer;
    bool joins;
    uint64_t round; /* to join */
    struct heartbeat *claim;
    struct occupancy occupancy;
    double since;
    bool told; /* the observer, what it waits for */
};

/* Waits until it is clear who is alive. `why` is set for ADMITTED_NOT. It may be called again if
 * the round that it named has ended. */
enum admitted admission_await(struct admission *admission, struct notice *why);

/* False once another job has taken the claim over, as it may if this one was suspended. */
bool admission_holds_claim(struct admission *admission, struct error *error);

/* Gives the claim up. It may be called twice. */
void admission_end(struct admission *admission);

#endif
