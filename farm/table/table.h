#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

/* A CSV file as a list of tasks. Notes and warnings for the user go through log_note. */

#include "base/error.h"
#include "base/hash.h"
#include "table/options.h"

struct table_task {
    struct hash identity;
    /* Values of wire/value.h, one after another. A row has a scalar for each column. A group has
     * a text scalar for each --by column, then a data frame of all columns. In a file of series,
     * times that order the rows keep any offsets that they were written with, as VALUE_OFFSETS. */
    struct bytes fields;
};

struct table;

/* Reads the file through, checks it and fixes the columns' types. NULL on failure. */
struct table *table_open(const struct table_options *options, struct error *error);

const struct table_columns *table_columns(const struct table *table);

/* Of the file's bytes. */
struct hash table_hash(const struct table *table);

/* Yields the tasks once, in order of first appearance, each valid until the next call.
 * Returns 1 for a task, 0 at the end and -1 on failure. */
int table_next(struct table *table, struct table_task *task, struct error *error);

void table_close(struct table *table);

/* Appends `text` as one value, typed as a cell that is alone in its column would be. For --set. */
void table_put_cell(struct buffer *buffer, const char *text);

#endif
