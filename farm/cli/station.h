#ifndef CLI_STATION_H
#define CLI_STATION_H

/* What every command that runs a farm does first and last: ranks, transport, signals and MPI. */

#include <jansson.h>

#include "cli/options.h"
#include "rankfarm.h"

struct station {
    const struct options *options;
    rankfarm_farm *farm;
    const char *program;
    int ranks;
    double started;                    /* by clock_seconds */
    const volatile sig_atomic_t *stop; /* the signal that rank 0 got, or 0 */
    json_t *about;                     /* versions and transport, for the manifest */
};

/* Starts ranks unless a launcher has. Rank 0 calls `lead`, the others serve its jobs, and what it
 * returns is the exit status. `program` is as in rankfarm_options. */
int station_run(const struct options *options, const char *program,
                int (*lead)(const struct station *station));

#endif
