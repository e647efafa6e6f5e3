#ifndef LAUNCH_LAUNCHER_H
#define LAUNCH_LAUNCHER_H

/* Starting ranks for a user who used no launcher. The process that the user started stays, as the
 * foreground process. Launchers lose signals, exit statuses and the terminal, so those go between
 * it and rank 0 directly, by launch/foreground_socket.h. */

#include "base/error.h"
#include "launch/allocation.h"

/* Runs this program with `arguments`, which end with NULL, on `ranks` ranks, and returns rank 0's
 * exit status. If the job ends without one, returns -1 and says whether it had `begun`. */
int launcher_run(const struct allocation *allocation, unsigned ranks, const char *transport,
                 const char *const *arguments, bool *begun, struct error *error);

#endif
