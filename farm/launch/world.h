#ifndef LAUNCH_WORLD_H
#define LAUNCH_WORLD_H

/* MPI's beginning in the rankfarm program. The library leaves it to its caller. */

#include "base/error.h"

struct library_name {
    char text[128];
};

/* As in "Open MPI v4.1.4". Needs no MPI_Init. */
struct library_name world_library(void);

/* Whether the build's MPI is Open MPI; otherwise it is of MPICH's family. */
bool world_is_open_mpi(void);

/* Whether MPICH's own launcher started this rank, and not srun. */
bool world_is_under_hydra(void);

/* For a rank other than the first that meets an error which every rank meets: gives the first
 * time to word it, since a launcher ends all ranks when one fails. Returns the exit status. */
int world_leave_to_first(void);

/* Calls MPI_Init. Fails if MPI does not see the ranks that the launcher started. */
bool world_start(struct error *error);

#endif
