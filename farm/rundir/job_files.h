#ifndef RUNDIR_JOB_FILES_H
#define RUNDIR_JOB_FILES_H

/* The names of a job's own files: jobs/ID and an ending. An id is a random number, never 0. */

#include "base/file.h"

#define JOB_JOURNAL ".journal"
#define JOB_LEASE ".lease"
#define JOB_LOG ".log"
#define JOB_MERGING ".merging" /* a log, while it is appended to FILE_OUTPUT */

struct job_name {
    char text[17];
};

struct job_name job_name(uint64_t job);
struct path job_file(const char *folder, uint64_t job, const char *ending);

/* The job of a name in FILE_JOBS that has this ending; 0 for any other name. */
uint64_t job_of_file(const char *name, const char *ending);

/* Lists FILE_JOBS, as file_list does. */
bool job_files_list(const char *folder, struct buffer *names, struct error *error);

/* Removes every job's file of one ending. */
bool job_files_remove(const char *folder, const char *ending, struct error *error);

#endif
