#ifndef CLI_STOP_H
#define CLI_STOP_H

/* What asks a rank to stop cleanly: a signal, or --walltime. */

#include <signal.h>
#include <stdbool.h>

/* The latest such signal, or 0. */
extern volatile sig_atomic_t stop_signal;

void stop_catch_signals(void);

/* From now; 0 is never. */
void stop_after(double seconds);

bool stop_is_due(void);

/* While this is on, a stop also fails a system call that waits, as a read from a pipe may. */
void stop_interrupt_waits(bool on);

#endif
