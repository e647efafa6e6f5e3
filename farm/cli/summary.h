#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

/* The few lines that end a run. */

#include "rundir/outputs/outputs.h"

/* `seconds` is how long this round took. */
bool summary_put(struct buffer *into, const struct rundir *run, double seconds,
                 const struct written *written, struct error *error);

#endif
