#ifndef NET_TRANSPORT_H
#define NET_TRANSPORT_H

/* Which transports UCX may use. */

#include "base/error.h"

struct transport_choice {
    char ucx[32];      /* UCX's version; "" if this MPI will load none */
    char setting[256]; /* UCX_TLS as it now stands; "" if unset */
    char reason[256];
    char warning[512]; /* for rank 0 to print once; usually "" */
};

/* Sets the environment, so it comes before MPI_Init. `mode` is auto, tcp, shm or site. Prints
 * nothing. */
bool transport_apply(const char *mode, struct transport_choice *choice, struct error *error);

#endif
