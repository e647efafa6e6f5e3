#ifndef SUPERVISOR_BATCHES_H
#define SUPERVISOR_BATCHES_H

/* The tasks that a rank holds, oldest first. They stay here until their results are in, so that a
 * new interpreter can take over from a dead one. */

#include "wire/channel.h"

struct batch {
    struct buffer tasks;
    uint32_t count;    /* less those that were taken back */
    uint32_t finished; /* results come in order */
    uint32_t attempt;  /* of the first task */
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

/* Appends a frame for each batch that the interpreter has not been offered. */
void batches_offer(struct batches *batches, struct channel *channel, struct buffer *frames);

/* Counts the oldest task as finished. Returns whether that ended its batch. */
bool batches_finish_one(struct batches *batches);

/* Takes back up to `most` unstarted tasks, but no more than half of what is left to do, and
 * appends them as a record. `channel` is NULL if there is no interpreter. */
void batches_recall(struct batches *batches, struct channel *channel, uint64_t most,
                    struct buffer *report);

bool batches_hold(const struct batches *batches, uint64_t id);

/* Removes a task, and returns true, if it is here and has not started. */
bool batches_withdraw(struct batches *batches, struct channel *channel, uint64_t id);

/* After an interpreter's end: forgets what it finished, so that the task it was on, or would have
 * come to, is the first. Returns whether it had begun that task. */
bool batches_rewind(struct batches *batches, const struct channel *channel);

/* After batches_rewind: the first task's id, and its removal. */
uint64_t batches_first_id(const struct batches *batches);
void batches_drop_first(struct batches *batches);

void batches_clear(struct batches *batches);

#endif
