#ifndef LEASES_TEAM_H
#define LEASES_TEAM_H

/* One job's membership of a round: it holds the lease, and carries out the protocol's steps on the
 * folder's files. A job that is alone is a team of one. */

#include "rundir/leases/lease_files.h"
#include "rundir/leases/protocol.h"
#include "rundir/manifest.h"

struct team {
    struct protocol *protocol;
    bool shared; /* another job has been seen */
    bool ousted; /* a later round has begun, so this job must write nothing more */

    /* The rest is the team's own. */
    const struct rundir *run;
    struct wanted wanted;
    bool retry_failed;
    bool stays;
    uint8_t *taken; /* a bit for each task that its workers hold */
    struct heartbeat *lease;
    enum lease_state parting; /* LEASE_WORKING until it parts */
    struct lease_reader reader;
    struct buffer body;
};

/* Makes the lease of the job that the ledger's stamp names. `stays` is as in the protocol. The run
 * is borrowed. team_leave is due either way, and harmless for {0}. */
bool team_enter(struct team *team, const struct rundir *run, uint64_t workers, bool retry_failed,
                bool stays, struct error *error);

/* The next task of its share, if the workers may have one. It is then finished, or restored. */
bool team_take(struct team *team, uint64_t *task);
void team_finish(struct team *team, uint64_t task, double seconds);
void team_restore(struct team *team, uint64_t task);

/* Notices if this job's share was taken while it was suspended. False if it is ousted. Cheap. */
bool team_check(struct team *team, struct error *error);

/* Takes a look at the other jobs, if one is due. */
bool team_look(struct team *team, struct error *error);

/* Whether the round has no task left to run, as far as the ledger knows. */
bool team_is_complete(const struct team *team);

/* Ends the job's work, and says whether it is the one to write the outputs. Its journal must be
 * durable by now. */
bool team_part(struct team *team, bool *writes, struct error *error);

void team_leave(struct team *team);

#endif
