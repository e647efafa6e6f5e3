#ifndef SUPERVISOR_CAPTURE_H
#define SUPERVISOR_CAPTURE_H

/* Turns what an interpreter prints into records of whole lines, each under its task. */

#include "engine/supervisor/process.h"

struct capture {
    uint64_t task;
    uint64_t size; /* of what this task has printed, up to the cut */
    struct buffer lines;
    char last[400]; /* the latest lines, which often say why an interpreter died */
};

/* Reads what is in the pipe now. Returns whether there was anything. */
bool capture_read(struct capture *capture, const struct process *process, struct buffer *report);

/* For an interpreter that has ended. */
void capture_finish(struct capture *capture, const struct process *process, struct buffer *report);

#endif
