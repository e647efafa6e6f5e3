#ifndef SIM_LATE_FOLDER_H
#define SIM_LATE_FOLDER_H

/* A folder of leases and asks that can be read as it was at an earlier time. Jobs have the ids 1 to
 * `jobs`. Running out of memory aborts. */

#include "rundir/leases/lease.h"

struct late_folder;

/* No reader lags by more than `lateness`. */
struct late_folder *late_folder_new(uint32_t jobs, double lateness);
void late_folder_free(struct late_folder *folder);

/* As in heartbeat.h, a lease that is set goes out with the next beat. A beat makes the file if
 * there is none. */
void late_folder_set(struct late_folder *folder, uint64_t job, const struct lease *lease);
void late_folder_beat(struct late_folder *folder, uint64_t job, double now);

/* These two are not late. Removing fails if the lease is gone. */
bool late_folder_has(const struct late_folder *folder, uint64_t job);
bool late_folder_remove(struct late_folder *folder, uint64_t job, double now);

void late_folder_ask(struct late_folder *folder, const struct ask *ask, double now);
void late_folder_withdraw(struct late_folder *folder, const struct ask *ask, double now);

/* Valid until the next listing or beat. The lease is NULL if there was none. */
struct listing late_folder_list(struct late_folder *folder, double then);
const struct lease *late_folder_read(const struct late_folder *folder, uint64_t job, double then);

#endif
