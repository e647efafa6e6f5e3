#ifndef WIRE_CHANNEL_H
#define WIRE_CHANNEL_H

/* How a rank (the supervisor) talks to its interpreter (the guest).
 *
 * Jobs, batches and answers go down a socket as frames. Records come back through a ring in shared
 * memory, so they cost no system call and outlive the guest. The guest writes a byte to the socket
 * when the ring is worth a look. Descriptors 0 to 2 belong to the tasks. */

#include <stdalign.h>
#include <stdatomic.h>

#include "wire/records.h"
#include "wire/task_progress.h"

enum channel_descriptor {
    CHANNEL_SOCKET = 3,
    CHANNEL_MEMORY,
    CHANNEL_ROOM,     /* an eventfd: the supervisor has made room in the ring or read the output */
    CHANNEL_LIFELINE, /* the keeper's, for its news; each side sees the other's end */
    CHANNEL_DESCRIPTORS,
};

enum { RING_SIZE = 4 << 20, CLAIM_SLOTS = 4, BATCH_MOST_TASKS = 1 << 20 };

enum frame_kind { FRAME_JOB, FRAME_BATCH, FRAME_ANSWER };

/* Followed by `size` bytes: a job's set-up, a batch's tasks, or the answer to a question. */
struct frame {
    uint64_t kind;
    uint64_t size;
    uint64_t serial;  /* of a batch */
    uint64_t attempt; /* of a batch's first task */

    /* Of a job. */
    struct rules rules;
    int64_t given;     /* nanoseconds since 1970 */
    uint64_t lockstep; /* after each of this many tasks, wait until its result has been read */
};

/* The guest claims a batch's tasks one by one, by raising `next`. The supervisor takes unstarted
 * ones back by lowering `limit`. Both swap the whole word, so no task can go to both. */
struct claims {
    uint32_t serial; /* 16 bits; tells a stale frame from the slot's present batch */
    uint32_t next;
    uint32_t limit;
};

static inline uint64_t claims_pack(struct claims claims)
{
    return (uint64_t)(claims.serial & 0xffff) << 48 | (uint64_t)claims.next << 24 | claims.limit;
}

static inline struct claims claims_unpack(uint64_t word)
{
    return (struct claims){(uint32_t)(word >> 48), word >> 24 & 0xffffff, word & 0xffffff};
}

enum attachment { DETACHED, IN_TERMINAL, UNDER_GDB };

/* What is killed or removed must not be named by memory that a task can write, so the keeper sends
 * this down the lifeline, whole, at each change. */
struct keeper_news {
    int32_t pid; /* the guest's */
    bool ended;
    int32_t wait_status;
    char scratch[1024]; /* the guest's temporary folder, until it has been removed */
};

/* Flags are bytes, since a stray write would leave a bool with no valid value. */
struct channel {
    /* Set by the supervisor before the start. */
    uint32_t threads;
    enum attachment attachment;

    /* Set by the guest. */
    alignas(64) _Atomic uint64_t head;
    _Atomic uint64_t current; /* the task that owns the output, or NO_TASK */
    _Atomic int64_t since;    /* when its own time began; 0 outside a task */
    _Atomic uint64_t jobs_begun;
    _Atomic uint64_t jobs_ready;
    atomic_uchar waiting;      /* for CHANNEL_ROOM */
    atomic_uchar pipe_offered; /* over the socket; the supervisor clears it */
    atomic_uchar over_memory;
    atomic_uchar retired;
    _Atomic uint64_t claims[CLAIM_SLOTS];
    _Atomic int64_t progress_since; /* the `since` of the task that the next three are about */
    _Atomic double progress_from;
    _Atomic double progress_done;
    _Atomic double progress_total;

    /* Set by the supervisor. */
    alignas(64) _Atomic uint64_t tail;
    _Atomic uint64_t output_read;
    atomic_uchar pipes_full; /* it can take no new one */

    alignas(64) uint8_t ring[RING_SIZE];
};

#endif
