#ifndef REPORT_FAILURES_H
#define REPORT_FAILURES_H

/* Failed tasks grouped by status and message, in bounded memory. */

#include "rundir/ledger.h"

enum { FAILURES_MOST = 1024 };

struct failure {
    uint64_t count;
    uint64_t task; /* the first; its entry has the message */
    uint64_t key;
};

/* Every count is exact. Of more than FAILURES_MOST groups some are left out, but none that holds
 * more than one in FAILURES_MOST of the failed tasks. */
struct failures {
    size_t count;
    struct failure groups[FAILURES_MOST]; /* the commonest first, and then in input order */
};

bool failures_collect(struct failures *failures, struct ledger *ledger, struct error *error);

#endif
