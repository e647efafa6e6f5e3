#ifndef WIRE_POOL_H
#define WIRE_POOL_H

/* What an R session and `rankfarm serve` say to each other on their socket pair: messages, each a
 * head and a body. Tasks and results go through files in the pool's scratch folder or in the run
 * directory. Both ends are one build, so the format has no version. */

#include "base/buffer.h"
#include "base/status.h"

enum pool_kind {
    POOL_READY,    /* once, from rank 0; the body is the scratch folder */
    POOL_CALL,     /* from the session; see struct pool_call */
    POOL_CANCEL,   /* from the session, also between calls */
    POOL_PROGRESS, /* may be dropped when the session does not read */
    POOL_NOTE,     /* the body is a notice, as a value */
    POOL_END,      /* of a call; the body is a notice too, unless the status is RUN_DONE */
};

/* Freeing so large a scratch journal takes time. So rank 0 holds it open until the next message,
 * and the session sends a POOL_CANCEL once it has removed the name. */
enum { POOL_LARGE_JOURNAL = 1 << 20 };

struct pool_head {
    uint32_t kind;
    uint32_t number; /* the workers with POOL_READY, and a run_status with POOL_END */
    uint64_t size;   /* of the body */
    /* With POOL_PROGRESS and POOL_END: */
    uint64_t done;
    uint64_t failed;
    uint64_t journal_size;
};

/* The body of a POOL_CALL is this and then the set-up. With `has_folder`, counted texts that
 * include their NUL stand between: the working folder, the run directory, pairs of a setting's name
 * and value, and an empty name. The task list is in the scratch folder. */
struct pool_call {
    int64_t seed;
    double timeout;
    double deadline; /* seconds since 1970; 0 for none */
    uint64_t memory;
    uint64_t retries;
    uint64_t reps;
    uint64_t max_failures;
    bool has_folder;
    bool seed_given;
    bool fresh;
    bool keep_results;
    bool retry_failed;
    bool quiet;
};

/* Both wait until all is through, and raise no SIGPIPE. False if the other end has gone. The
 * head's size is that of the body, which replaces what the buffer held. */
bool pool_send(int fd, struct pool_head head, struct bytes body);
bool pool_receive(int fd, struct pool_head *head, struct buffer *body);

#endif
