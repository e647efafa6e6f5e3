#ifndef LAUNCH_TRANSPORT_H
#define LAUNCH_TRANSPORT_H

/* Which transports UCX may use. */

#include "base/error.h"
#include "launch/policy.h"

/* Sets the environment, so it comes before MPI_Init. `mode` is auto, tcp, shm or site. Prints
 * nothing. */
bool transport_apply(const char *mode, struct transport_choice *choice, struct error *error);

#endif
