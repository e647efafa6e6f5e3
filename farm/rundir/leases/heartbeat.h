#ifndef LEASES_HEARTBEAT_H
#define LEASES_HEARTBEAT_H

/* A file that shows a process to be alive: the claim, or a lease. A thread rewrites it every second
 * with a count that rises. The process also holds a lock on it, which tells its own host at once
 * when it has died. Between hosts, locks and clocks cannot be trusted. */

#include <time.h>

#include "base/buffer.h"
#include "base/error.h"

enum holder { HOLDER_UNKNOWN, HOLDER_ALIVE, HOLDER_DEAD };

/* One reading of such a file. All but `changed` is 0 if it cannot be understood. */
struct pulse {
    char host[256];
    long process;
    unsigned long long token;
    unsigned long long beat;
    time_t changed;
    enum holder holder; /* as the lock has it */
    bool bare;          /* it has no body at all, like a claim of format 1 */
    struct bytes body;  /* in `storage`; empty if it was being written */
};

/* False if there is no such file. */
bool pulse_read(const char *path, struct buffer *storage, struct pulse *pulse);

struct heartbeat;

/* Makes the file. NULL on failure, with errno EEXIST if it is another's. */
struct heartbeat *heartbeat_start(const char *path, uint64_t token, struct bytes body,
                                  struct error *error);

/* The new body goes out with the next beat, which heartbeat_beat brings about at once. */
void heartbeat_set(struct heartbeat *heartbeat, struct bytes body);
void heartbeat_beat(struct heartbeat *heartbeat);

/* Whether another process has removed or replaced the file. Cheap, unless beats were missed. */
bool heartbeat_is_lost(struct heartbeat *heartbeat);

/* With `remove`, it also removes the file, if that is still its own. */
void heartbeat_end(struct heartbeat *heartbeat, bool remove);

#endif
