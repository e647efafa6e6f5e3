#ifndef SUPERVISOR_PROCESS_H
#define SUPERVISOR_PROCESS_H

/* One life of an interpreter: its keeper, its descriptors and its shared memory. */

#include <sys/types.h>

#include "base/error.h"
#include "wire/channel.h"

struct process {
    struct channel *channel; /* NULL when there is no process */
    pid_t keeper;
    int socket;
    int room;
    int lifeline;
    int output; /* -1 in a terminal */
};

/* `program` is the name of one of rankfarm's own programs. */
bool process_start(struct process *process, const char *program, unsigned threads,
                   enum attachment attachment, struct error *error);

/* Asks the keeper to end the interpreter and all that it started. */
void process_kill(const struct process *process);

/* Whether they have ended, waiting up to `seconds`; a negative number waits for ever. */
bool process_has_ended(const struct process *process, double seconds);

/* Lets an interpreter that waits for room go on. */
void process_wake(const struct process *process);

uint64_t process_resident_bytes(const struct process *process);

/* The signal that ended it, or 0. */
int process_signal(const struct process *process);

/* How it ended, as in "was killed by SIGSEGV (segmentation fault)". */
void process_describe_end(const struct process *process, struct error *words);

void process_release(struct process *process);

#endif
