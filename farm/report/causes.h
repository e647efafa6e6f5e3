#ifndef REPORT_CAUSES_H
#define REPORT_CAUSES_H

/* Failures or warnings grouped by their cause, in bounded memory. Two tasks have the same cause if
 * they have the same status, and messages that differ at most in their numbers. */

#include "rundir/ledger.h"

enum { CAUSES_MOST = 1024 }; /* of one status */

struct cause {
    uint64_t count;
    uint64_t task; /* the first; its entry has the message */
    struct hash key;
    uint64_t message_hash;
    bool varies; /* in its numbers */
    bool leads;  /* it is the commonest of its status */
};

/* Every count is exact. Of more than CAUSES_MOST causes some are left out, but none that more than
 * one in CAUSES_MOST of its status share. Those that lead come first, so that one crash is not
 * lost among many errors; then the commonest, and then the earliest. */
struct causes {
    uint64_t tasks; /* that failed or warned */
    size_t count;
    struct cause items[(TASK_STATUSES - TASK_ERROR) * CAUSES_MOST];
};

/* NULL on failure; free() releases them. */
struct causes *causes_of_failures(struct ledger *ledger, struct error *error);

/* The first warnings of tasks that finished well. */
struct causes *causes_of_warnings(struct ledger *ledger, struct error *error);

#endif
