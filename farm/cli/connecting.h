#ifndef CLI_CONNECTING_H
#define CLI_CONNECTING_H

/* Watches over MPI's start, which waits for every rank and cannot be interrupted. It says what this
 * rank is waiting for, and ends the process after a stop, or after ten times the `patience`. */

/* `patience` is --host-timeout; 0 is for ever. */
void connecting_begin(double patience);
void connecting_end(void);

#endif
