#ifndef JOBS_CSV_TASKS_H
#define JOBS_CSV_TASKS_H

/* A CSV file's rows or groups as a task list, for the kinds of job that read one. */

#include "base/json.h"
#include "rundir/tasklist.h"
#include "table/table.h"

/* Set `options` and leave the rest 0. With no path there is one row, with no fields. */
struct csv_tasks {
    struct table_options options;
    struct table *table;
    struct layout layout;
    const char **names;
    size_t *labels;
};

/* csv_tasks_close is due either way. */
bool csv_tasks_open(struct csv_tasks *tasks, struct error *error);
void csv_tasks_close(struct csv_tasks *tasks);

/* The columns that group, sort and name the tasks. */
void csv_tasks_add_settings(const struct csv_tasks *tasks, json_t *settings);

/* Closes the table, before the ledger needs the memory. */
bool csv_tasks_write(struct csv_tasks *tasks, int fd, const char *name, struct error *error);

#endif
