#ifndef LAUNCH_WORLD_MESSAGES_H
#define LAUNCH_WORLD_MESSAGES_H

/* The few messages that the rankfarm program sends on MPI_COMM_WORLD, outside a farm. */

#include <mpi.h>
#include <stdbool.h>

enum { WORLD_TAG_FINDINGS = 1, WORLD_TAG_LEAVE = 2 };

/* Waits without burning a core, until `deadline` on clock_seconds() at most. */
bool world_message_completes(MPI_Request *request, double deadline);

#endif
