#ifndef OUTPUTS_RECEIPT_H
#define OUTPUTS_RECEIPT_H

/* Spares a finished run from writing the same outputs again. The receipt holds a hash of all that
 * they were made from and of the files' own sizes and times, and what the summary says of them. */

#include "rundir/outputs/outputs.h"

/* `setup` is the value that tells a worker what to run. A failure only costs time later. */
void receipt_write(const struct rundir *run, const struct job_kind *kind, struct bytes setup,
                   const struct written *written);

/* Whether the folder holds the complete outputs, as outputs_write would make them. If so, it sets
 * `written` as that would. */
bool receipt_read(const struct rundir *run, const struct job_kind *kind, struct bytes setup,
                  struct written *written);

#endif
