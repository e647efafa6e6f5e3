#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

/* Progress on standard error: a bar on a terminal, and otherwise a line now and then. */

#include "rundir/ledger.h"

struct progress {
    bool terminal;
    bool drawn;
    double started;
    double due;
    /* The rate is taken from the first result on, since start-up does not recur. */
    double first_time;
    uint64_t first_count;
};

void progress_begin(struct progress *progress);
void progress_show(struct progress *progress, const struct ledger *ledger);
void progress_erase(struct progress *progress);

#endif
