#ifndef RUNDIR_RUNNING_FILE_H
#define RUNDIR_RUNNING_FILE_H

/* The tasks that a job is running, in a file of its own. It is only for people to look at. */

#include "rundir/ledger.h"
#include "wire/task_progress.h"

#define JOB_RUNNING ".running"

struct running_task {
    uint64_t task;
    uint64_t rank;
    double heard; /* when `progress` was so, in seconds since 1970 */
    struct task_progress progress;
    char host[128];
};

/* `tasks` holds structs running_task. With none, the file is removed. */
void running_file_write(const char *folder, const struct job_stamp *stamp, struct bytes tasks);

/* Appends those of the round's live jobs, as structs running_task in the order of the tasks. */
void running_file_read_all(const struct ledger *ledger, uint64_t round, struct buffer *tasks);

#endif
