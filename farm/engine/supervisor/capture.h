#ifndef SUPERVISOR_CAPTURE_H
#define SUPERVISOR_CAPTURE_H

/* Turns what an interpreter prints into records of whole lines, each under its task.
 *
 * After a task that started processes, the interpreter moves to a new pipe. What they still print
 * into the old one goes under that task's name, and counts towards that task's limit. */

#include "engine/supervisor/outbox.h"
#include "wire/channel.h"

enum { MOST_OLD_PIPES = 64 };

struct task_output {
    int pipe; /* -1 in a terminal */
    uint64_t task;
    uint64_t size; /* of what this task has printed, up to the cut */
    struct buffer lines;
};

struct capture {
    struct task_output present;
    struct task_output old[MOST_OLD_PIPES];
    size_t old_count;
    double old_due;
    char last[400]; /* the latest lines, which often say why an interpreter died */
};

/* These two take the descriptor, which must not block. */
void capture_open(struct capture *capture, int pipe);
void capture_change_pipe(struct capture *capture, struct channel *channel, int pipe);

/* Reads what is in the pipes now. Returns whether the present one had anything. */
bool capture_read(struct capture *capture, struct channel *channel, struct outbox *outbox);

/* For an interpreter that has ended: reads the rest. Only `last` stays valid. */
void capture_close(struct capture *capture, struct channel *channel, struct outbox *outbox);

#endif
