#ifndef LAUNCH_FABRIC_H
#define LAUNCH_FABRIC_H

/* What this host's UCX offers, and whether this MPI will use it. */

#include <stdbool.h>

enum fabric_offer {
    OFFERS_TCP = 1 << 0,
    OFFERS_UD = 1 << 1,
    OFFERS_DC = 1 << 2,
};

struct fabric {
    int open_mpi;    /* Open MPI's major version; 0 for MPICH's family */
    bool verbs;      /* the host has an RDMA device; without one UCX is asked only its version */
    bool unanswered; /* UCX crashed, hung or refused its configuration when it was asked */
    char ucx[32];    /* UCX's version; "" if none was found */
    char configured[256]; /* UCX_TLS as a ucx.conf sets it, or "" */
    unsigned offers;      /* of enum fabric_offer, within UCX_NET_DEVICES and ucx.conf */
    bool carries;         /* left to itself, this MPI sends its messages through UCX */
};

/* Loads nothing and starts nothing, so `offers` and `carries` stay unset. */
struct fabric fabric_glance(void);

/* On a host with an RDMA device, asks UCX in a child process, so that its signal handlers, memory
 * hooks and messages stay out of this one. Comes before MPI_Init. */
struct fabric fabric_probe(void);

#endif
