#ifndef POOL_H
#define POOL_H

/* The session's end of a pool: the process of `rankfarm serve`, and the call that it is running. */

#include <sys/types.h>

#include "package.h"
#include "wire/pool.h"

struct pool {
    pid_t owner; /* a fork of the session must leave the pool alone */
    pid_t pid;   /* 0 once it has been reaped */
    int socket;  /* -1 once the pool has ended */
    int log;     /* its standard error */
    uint64_t log_read;
    uint32_t workers;      /* 0 until it is ready */
    struct pool_head head; /* of the latest message */
    struct buffer body;
    struct buffer outbox;
    size_t whole; /* of the outbox; an R error may have cut off what follows */
    struct buffer bytes;

    bool claimed; /* by a call in R */
    bool calling; /* until POOL_END has come, which may be after that call has returned */
    uint64_t rows_sent;
    uint64_t done;
    uint64_t failed;
};

/* Raises an error if the pool has ended or is another process's. */
struct pool *pool_of(SEXP handle);

/* pool_say starts a message and returns where to append its body, pool_said ends it, and pool_flush
 * sends those that were ended. If the pool has gone, pool_hear finds that out. */
struct buffer *pool_say(struct pool *pool, enum pool_kind kind, uint32_t number);
void pool_said(struct pool *pool);
void pool_flush(struct pool *pool);

/* Sends a message that has no body. */
void pool_tell(struct pool *pool, enum pool_kind kind);

/* Waits up to `seconds` for a message, and less after a signal. The pool's end closes the socket.
 */
bool pool_hear(struct pool *pool, double seconds);

/* Drops what was not sent, and frees large buffers. */
void pool_tidy(struct pool *pool);

#endif
