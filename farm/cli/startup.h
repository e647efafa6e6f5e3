#ifndef CLI_STARTUP_H
#define CLI_STARTUP_H

/* What every command that runs a farm does first and last: ranks, transport, signals and MPI. */

#include <jansson.h>

#include "cli/options.h"
#include "rankfarm.h"
#include "rundir/job.h"

struct startup {
    const struct options *options;
    rankfarm_farm *farm;
    struct job *job; /* NULL if calls come from R */
    int ranks;
    const volatile sig_atomic_t *stop; /* the signal that rank 0 got, or 0 */
    json_t *about;                     /* versions and transport, for the manifest */
};

/* Starts ranks unless a launcher has. Rank 0 calls `lead`, the others serve its jobs, and what it
 * returns is the exit status. */
int startup_run(const struct options *options, struct job *job,
                int (*lead)(const struct startup *startup));

#endif
