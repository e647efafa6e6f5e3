#ifndef ENGINE_LINK_H
#define ENGINE_LINK_H

/* Messages of any size between ranks, by nonblocking point-to-point calls on a communicator of our
 * own. Those from one rank arrive in order. No call blocks, except that link_open is collective.
 * After an MPI error, or when memory runs out, the link is broken and does nothing. */

#include <mpi.h>

#include "base/buffer.h"
#include "base/error.h"

struct message {
    int rank; /* the other one */
    uint32_t kind;
    uint64_t number;
    struct buffer body;
};

struct link;

struct link *link_open(MPI_Comm communicator, struct error *error);

/* With `abandon`, makes no MPI call and keeps the memory that MPI may still be using. */
void link_close(struct link *link, bool abandon);

int link_rank(const struct link *link);
int link_size(const struct link *link);

/* Takes the body. */
void link_send(struct link *link, struct message *message);

/* Sends `body` from where it is; it must stay there until link_unsent is 0. */
void link_lend(struct link *link, int rank, uint32_t kind, uint64_t number, struct bytes body);

/* Asks a rank for a sign of life, unless the last request is still open. Returns whether it is. */
bool link_ping(struct link *link, int rank);

/* Moves transfers on, and gives the next whole message, whose body the caller frees. Large ones are
 * let in as memory allows, counting `elsewhere` bytes that the caller holds. */
bool link_receive(struct link *link, size_t elsewhere, struct message *message);

/* Messages that MPI has not finished sending, and their bytes that are not lent. */
size_t link_unsent(const struct link *link);
size_t link_unsent_bytes(const struct link *link);

/* Bytes being received now. */
size_t link_arriving(const struct link *link);

/* Whether a large body is under way, which needs both ends to call MPI often. */
bool link_is_streaming(const struct link *link);

/* How many messages and pings have begun to arrive from a rank. */
uint64_t link_heard(const struct link *link, int rank);

/* NULL, or why the link is broken; `rank` is the other end, or -1. */
const char *link_failure(const struct link *link, int *rank);

#endif
