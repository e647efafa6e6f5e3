#ifndef WIRE_POOL_H
#define WIRE_POOL_H

/* What an R session and `rankfarm serve` say to each other on their socket pair: messages, each a
 * head and a body. Both ends are one build, so the format has no version.
 *
 * A call is a POOL_CALL, any number of POOL_ROWS and a POOL_NO_MORE, and is answered by one
 * POOL_END. Without a run directory, tasks start as their rows arrive and results come back in
 * reports, so a call may stay open for as long as the session likes. Between calls, rank 0 ignores
 * all but a POOL_CALL and segments. It never waits for the session to read, so the two cannot
 * deadlock. */

#include "base/status.h"
#include "wire/records.h"

enum pool_kind {
    /* From the session. */
    POOL_CALL, /* see struct pool_call */
    POOL_ROWS, /* number: POOL_ANY_WORKER, or the one that must run them, from 1. Body: the first
                * row's index as a word, then each row's identity, unless the call is positional,
                * and its counted fields */
    POOL_ROWS_WAIT, /* further rows are held back until POOL_SEND_ROWS, to spare rank 0's memory */
    POOL_NO_MORE,   /* rows */
    POOL_DROP,      /* body: the id of a task to cancel, as a word */
    POOL_INTERRUPT, /* body: the id of a task whose interpreter is to get SIGINT, as a word */
    POOL_ANSWER,    /* number: the rank; body: the question's serial as a word, and a value */
    POOL_CANCEL,    /* the whole call */
    /* From the session, at any time. */
    POOL_SEGMENT, /* body: a segment's id; its descriptor follows, as segment_send passes it */
    POOL_KEEP,    /* body: the ids of the segments that are still needed */
    /* From rank 0. */
    POOL_READY, /* once; number: the workers */
    POOL_SEND_ROWS,
    POOL_REPORT, /* body: records of the kinds RESULT, CANCELLED and OUTPUT, whose text follows the
                  * task's id and the rank as words */
    POOL_QUESTION, /* of TOPIC_SESSION. number: the rank; body: the serial and the task's id as
                    * words, and a value */
    POOL_PROGRESS, /* with a run directory; body: the tasks done and failed, as words */
    POOL_NOTE,     /* body: a notice, as a value */
    POOL_END,      /* number: a run_status; body: as for progress and, unless RUN_DONE, a notice */
};

enum { POOL_ANY_WORKER = 0 };

struct pool_head {
    uint32_t kind;
    uint32_t number;
    uint64_t size; /* of the body */
};

/* The body of a POOL_CALL is this and then the set-up. With `has_folder`, the rest of the task
 * list's layout stands between: `shown`, the count of labels and each label, the count of fields
 * and each name. Then come the working folder, the run directory, pairs of a setting's name and
 * value, an empty name, the conditions of `rerun`, and an empty one. These texts are counted, and
 * include their NUL.
 *
 * Task number t is repetition t % reps + 1 of row t / reps. */
struct pool_call {
    int64_t seed;
    double timeout;
    double deadline; /* seconds since 1970; 0 for none */
    uint64_t memory;
    uint64_t retries;
    uint64_t reps; /* 0 if tasks are not repeated */
    uint64_t max_failures;
    bool positional;
    bool has_folder;
    bool seed_given;
    bool fresh;
    bool keep_results;
    bool retry_failed;
    bool join;
    bool quiet;
};

/* Starts a message, whose body the caller appends. pool_end takes what this returns. */
size_t pool_begin(struct buffer *messages, enum pool_kind kind, uint32_t number);
void pool_end(struct buffer *messages, size_t start);

/* Both wait until all is through, and raise no SIGPIPE. False if the other end has gone. The body
 * replaces what the buffer held. */
bool pool_send(int fd, struct bytes messages);
bool pool_receive(int fd, struct pool_head *head, struct buffer *body);

#endif
