#ifndef POOL_H
#define POOL_H

/* The session's end of a pool: the process of `rankfarm serve`, and the call that it is running. */

#include <sys/types.h>

#include "base/file.h"
#include "package.h"
#include "rundir/tasklist.h"
#include "wire/pool.h"

struct pool {
    pid_t owner; /* a fork of the session must leave the pool alone */
    pid_t pid;   /* 0 once it has been reaped */
    int socket;  /* -1 once the pool has ended */
    int log;     /* its standard error */
    uint64_t log_read;
    uint32_t workers; /* 0 until it is ready */
    struct path scratch;
    struct pool_head head; /* of the latest message */
    struct buffer body;

    bool claimed; /* by a call in R */
    bool calling; /* until POOL_END has come, which may be after that call has returned */
    int tasks;
    int journal;
    int output;
    uint64_t journal_read;
    uint64_t journal_freed;
    double freeing_seconds;
    uint64_t output_read;
    struct tasklist_writer writer;
    struct buffer bytes;
    struct buffer spare;
};

/* Raises an error if the pool has ended or is another process's. */
struct pool *pool_of(SEXP handle);

/* Waits up to `seconds` for a message, and less after a signal. The pool's end closes the socket.
 */
bool pool_hear(struct pool *pool, double seconds);

/* Empties the latest call's scratch files, and frees its memory. */
void pool_tidy(struct pool *pool);

#endif
