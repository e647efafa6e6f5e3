#ifndef SUPERVISOR_BATCHES_H
#define SUPERVISOR_BATCHES_H

/* The tasks that a rank holds, oldest first. They stay here until their results are in, so that a
 * new interpreter can take over from a dead one. Where a function takes a channel, NULL means that
 * there is no interpreter. */

#include "engine/supervisor/feed.h"
#include "engine/supervisor/outbox.h"

/* What a task's next attempt needs to know, if its interpreter dies. */
struct attempts {
    uint32_t lost;
    uint32_t lost_in_a_row;   /* with no new checkpoint between them */
    struct buffer checkpoint; /* its latest, so that a run needs no folder to go on from it */
};

struct batch {
    struct buffer tasks;
    uint32_t count;           /* less those that were taken back */
    uint32_t finished;        /* results come in order */
    size_t finished_size;     /* of those tasks */
    struct attempts attempts; /* of the first unfinished task */
    uint32_t serial;
    bool offered; /* to the present interpreter */
};

struct batches {
    struct batch held[CLAIM_SLOTS];
    size_t count;
    uint32_t serial;
};

/* Takes the buffer. False if all slots are in use or the batch is malformed. */
bool batches_add(struct batches *batches, struct buffer *tasks, uint64_t count);

/* Adds a frame for each batch that the interpreter has not been offered. */
void batches_offer(struct batches *batches, struct channel *channel, struct feed *feed);

/* Whether the claims in the channel can be the interpreter's own doing. */
bool batches_match(const struct batches *batches, const struct channel *channel);

uint64_t batches_unfinished(const struct batches *batches);
bool batches_hold(const struct batches *batches, uint64_t id);

/* The id of the oldest unfinished task, or NO_TASK. */
uint64_t batches_first_id(const struct batches *batches);

/* Counts that task as finished. False if it does not have this id. */
bool batches_finish(struct batches *batches, uint64_t id);

/* Keeps a checkpoint of that task, unless an earlier attempt had come further. */
void batches_keep_checkpoint(struct batches *batches, struct bytes checkpoint);

/* Takes back up to `most` unstarted tasks, but no more than half of what is left to do, and
 * reports them. */
void batches_recall(struct batches *batches, struct channel *channel, uint64_t most,
                    struct outbox *outbox);

/* Removes a task, and returns true, if it is here and no interpreter is running it. */
bool batches_withdraw(struct batches *batches, struct channel *channel, uint64_t id);

/* Whether the interpreter has claimed the oldest unfinished task. */
bool batches_first_is_claimed(const struct batches *batches, const struct channel *channel);

/* After an interpreter's end: the next one will be offered all that is unfinished. */
void batches_rewind(struct batches *batches);

void batches_clear(struct batches *batches);

#endif
