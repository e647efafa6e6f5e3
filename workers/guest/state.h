#ifndef GUEST_STATE_H
#define GUEST_STATE_H

/* What a guest knows. guest.h has the functions. */

#include "wire/channel.h"

/* What checkpoint.c remembers of the present task. */
struct long_task {
    bool used;
    bool restored;
    bool has_progress;
    uint64_t phase;       /* calls of guest_restore so far */
    uint64_t saved_phase; /* of the checkpoint that an earlier attempt left, or 0 */
    uint64_t number;      /* of the latest checkpoint */
    struct hash content;
};

struct guest {
    struct channel *channel;
    struct rules rules;
    struct buffer setup; /* from GUEST_JOB until guest_ready */
    struct task task;
    bool in_task;
    bool printed; /* set it on writing to descriptor 1 or 2, for exact attribution */

    /* The rest is private. */
    struct frame frame;
    struct buffer batch;
    struct cursor tasks;
    uint32_t index;
    struct buffer staging;
    struct buffer early; /* frames that arrived ahead of an answer */
    struct buffer answer;
    uint64_t head;
    uint64_t announced;
    bool captured; /* descriptors 1 and 2 are a pipe to the supervisor */
    uint64_t output_seen;
    uint64_t children;
    uint64_t lockstep;
    int64_t job_given;
    struct long_task long_task;
    int64_t now;
    int64_t calendar_offset;
    uint64_t tasks_run;
    long peak_before;    /* resident KiB, before this job */
    int64_t shared;      /* bytes of segments that are mapped */
    int64_t most_shared; /* since `peak_before` */
};

#endif
