#ifndef LEASES_OCCUPANCY_H
#define LEASES_OCCUPANCY_H

/* Who is at work in a run directory, as one outside it can tell from the claim and the leases. */

#include "rundir/leases/lease_files.h"

/* Each is surer than the one before. */
enum presence { PRESENCE_NONE, PRESENCE_UNSURE, PRESENCE_ALIVE };

struct occupant {
    enum presence presence;
    char host[256];
    long process;
};

/* Set the reader's folder, and leave the rest 0. */
struct occupancy {
    struct lease_reader reader;
    struct buffer sightings;

    /* What the last look found. */
    struct occupant opener; /* the holder of the claim */
    bool claimed;           /* the claim's file exists, be it dead */
    bool old_opener;        /* it is a release that keeps the claim, and cannot be joined */
    struct occupant job;    /* the surest holder of a lease */
    uint64_t open_round;    /* a round in which a job seems to take tasks, or 0 */
};

/* Looks once, and compares with the earlier looks. By its own clock, since hosts' clocks may
 * differ, a holder is alive when its beat moves, and dead when that has stood still for
 * STALE_SECONDS. With `hasty`, the look ends at the first job of an open round. */
bool occupancy_look(struct occupancy *occupancy, bool hasty, struct error *error);

/* The same, for the holder of the claim. */
bool occupancy_look_at_jobs(struct occupancy *occupancy, bool hasty, struct error *error);

void occupancy_free(struct occupancy *occupancy);

/* These two guess from one reading, for those who cannot wait. */
bool occupancy_is_live(const char *folder);
bool occupancy_has_job(const char *folder, uint64_t job);

#endif
