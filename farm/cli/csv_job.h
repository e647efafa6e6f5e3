#ifndef CLI_CSV_JOB_H
#define CLI_CSV_JOB_H

/* What run and forecast share: a CSV file's tasks, driven with the command line's options, with
 * progress, a summary and an exit status. */

#include "cli/station.h"
#include "drive/drive.h"
#include "table/table.h"

struct csv_job {
    struct order order; /* the command adds its kind, settings, set-up and any script */
    const struct station *station;
    struct table *table; /* NULL with no file: then there is one row, with no fields */
    struct layout layout;
    const char **names;
    size_t *labels;
};

/* For a command to call before it starts ranks. */
bool csv_job_check(const struct options *options, struct error *error);

/* `path` may be NULL. `series` is as in table_options. csv_job_close is due either way. */
bool csv_job_open(struct csv_job *job, const struct station *station, const char *path, bool series,
                  struct error *error);
int csv_job_run(struct csv_job *job);
void csv_job_close(struct csv_job *job);

#endif
