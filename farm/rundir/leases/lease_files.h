#ifndef LEASES_LEASE_FILES_H
#define LEASES_LEASE_FILES_H

/* Leases and asks as files in FILE_JOBS. An ask is an empty file whose name says it all, so one
 * listing shows every ask. */

#include "base/file.h"
#include "rundir/leases/heartbeat.h"
#include "rundir/leases/lease.h"

/* Set `folder` and leave the rest 0. What a function gives is valid until it is called again. */
struct lease_reader {
    const char *folder;
    struct buffer names;
    struct buffer jobs;
    struct buffer asks;
    struct buffer storage;
    struct buffer blocks;
    struct buffer answers;
};

struct lease_reading {
    struct pulse pulse;
    bool whole; /* or else the lease is {0} */
    struct lease lease;
};

bool lease_files_list(struct lease_reader *reader, struct listing *listing, struct error *error);

/* False if the lease is gone. */
bool lease_files_read(struct lease_reader *reader, uint64_t job, struct lease_reading *reading);

void lease_reader_free(struct lease_reader *reader);

/* Appends the body of a lease's heartbeat. */
void lease_put(struct buffer *into, const struct lease *lease);

struct path ask_file(const char *folder, const struct ask *ask);

/* Removes every lease and every ask. */
bool lease_files_clear(const char *folder, struct error *error);

#endif
