#ifndef SUPERVISOR_PROCESS_H
#define SUPERVISOR_PROCESS_H

/* An interpreter's process: its keeper, its descriptors and its shared memory. */

#include <sys/types.h>

#include "base/error.h"
#include "engine/supervisor/options.h"

struct process {
    struct channel *channel; /* NULL when there is no process */
    enum attachment attachment;
    pid_t keeper;
    struct keeper_news news; /* the latest */
    bool keeper_ended;
    int socket;
    bool socket_closed;
    int room;
    int lifeline;
};

/* `output` is the caller's end of the pipe that the interpreter prints to, or -1 in a terminal. */
bool process_start(struct process *process, const struct supervisor_options *options, int *output,
                   struct error *error);

/* Returns whether the interpreter has rung. `pipe` is a new one that it has sent, or -1. */
bool process_hear(struct process *process, int *pipe);

/* Lets an interpreter that waits for room go on. */
void process_wake(const struct process *process);

/* Without the memory that it shares with other processes, as in base/segment.h. */
uint64_t process_resident_bytes(const struct process *process);

/* Tells the interpreter that nothing more will come, and gives it `seconds` to exit. */
void process_hang_up(struct process *process, double seconds);

void process_interrupt(const struct process *process);

/* Asks the keeper to end the interpreter and all that it started. process_end also waits. */
void process_kill(const struct process *process);
void process_end(struct process *process);

/* Whether they have ended, waiting up to `seconds`. */
bool process_has_ended(struct process *process, double seconds);

/* The signal that ended it, or 0. */
int process_signal(const struct process *process);

/* How it ended, as in "was killed by SIGSEGV (segmentation fault)". */
void process_describe_end(const struct process *process, struct error *words);

/* After process_end. */
void process_release(struct process *process);

#endif
