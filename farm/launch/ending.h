#ifndef LAUNCH_ENDING_H
#define LAUNCH_ENDING_H

/* MPI's end in the rankfarm program, such that the launcher reports the right exit status. */

/* Calls MPI_Finalize, and exits with `status` if that hangs. Rank 0 must have heard the last of the
 * others. They wait for it, for twice the `patience` that it has with them. */
void ending_finish(int status, double patience);

/* Ends all ranks at once, for when the launcher may lose the status. */
_Noreturn void ending_abort(int status);

/* The same for when some ranks cannot be reached. A launcher that waits for them is killed. */
_Noreturn void ending_abandon(int status);

#endif
