#ifndef RUNDIR_RERUN_H
#define RUNDIR_RERUN_H

/* Finds the rows that are to run again. A condition is a text COLUMN=VALUE, where the column is one
 * that results.csv repeats, or `task`. A row must meet one condition for each column named. Values
 * agree if they are spelled alike, or are numbers with the same first 15 digits. */

#include "base/buffer.h"
#include "base/error.h"

/* Appends the index of each row of the task list at that path, as a uint32_t. It is an error if
 * some condition is met by none of those rows. */
bool rerun_find_rows(const char *tasks, const char *const *conditions, size_t count,
                     struct buffer *rows, struct error *error);

#endif
