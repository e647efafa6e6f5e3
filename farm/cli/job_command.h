#ifndef CLI_JOB_COMMAND_H
#define CLI_JOB_COMMAND_H

/* What run and forecast share: a job on a run directory, with the command line's options, with
 * progress, a summary and an exit status. */

#include "cli/options.h"
#include "rundir/job.h"
#include "table/table.h"

bool job_command_check(const struct options *options, struct error *error);

/* How to read the CSV file at `path`. */
struct table_options job_command_table(const struct options *options, const char *path);

/* Starts the ranks, opens the job on rank 0, runs it and returns the exit status. */
int job_command_run(const struct options *options, struct job *job);

#endif
