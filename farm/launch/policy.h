#ifndef LAUNCH_POLICY_H
#define LAUNCH_POLICY_H

/* The transport policy, as a pure function. docs/transport.md gives the evidence for it. */

#include <stddef.h>

#include "launch/fabric.h"

struct transport_choice {
    char ucx[32];      /* UCX's version; "" if this MPI will load none */
    char setting[256]; /* UCX_TLS as it now stands; "" if unset */
    char reason[256];
    char warning[512]; /* for rank 0 to print once; usually "" */
};

enum policy_mode { POLICY_AUTO, POLICY_TCP, POLICY_SHM, POLICY_SITE };

struct policy_variable {
    const char *name;
    const char *value;
};

struct policy {
    struct transport_choice choice;
    struct policy_variable variables[8]; /* to be set */
    size_t count;
};

/* `environment` holds "NAME=value" texts and ends with NULL. */
struct policy policy_choose(enum policy_mode mode, const struct fabric *fabric,
                            const char *const *environment);

/* Whether the choice depends on more than fabric_glance tells. */
bool policy_needs_probe(enum policy_mode mode, const char *const *environment);

/* Whether UCX may open a UD endpoint under this value of UCX_TLS, if only to connect others. */
bool policy_admits_ud(const char *transports);

#endif
