#ifndef GUEST_OUTPUT_H
#define GUEST_OUTPUT_H

/* Keeps what is printed to descriptors 1 and 2 under the right task's name. The supervisor's side
 * is capture.c. Only this folder uses it. */

#include "guest/state.h"

/* The supervisor gives what it reads from the pipe to the current task, so that must not change
 * until the pipe has been read. This waits for that. */
void output_settle(struct guest *guest);

/* If processes were started since the last call, leaves the pipe to them and moves to a new one. */
void output_leave_children(struct guest *guest);

#endif
