#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

/* A CSV file as a list of tasks. Notes and warnings for the user go through log_note. */

#include "base/error.h"
#include "base/hash.h"

/* The flags as the user typed them; NULL or 0 where absent. */
struct table_options {
    const char *path;
    const char *by;    /* comma-separated column names, as are the next two */
    const char *key;   /* never together with `by` */
    const char *order; /* only with `by`, unless `whole` */
    bool whole;        /* with no `by`, the whole file is one group */
    bool series;       /* the file is to be forecast; see roles.h */
    const char *value;
    const char *separator;
    const char *decimal;
    const char *skip;
    const char *encoding;
    const char *date_format;
    const char *const *na;
    size_t na_count;
    const char *const *types;
    size_t type_count;
};

enum column_type { COLUMN_LOGICAL, COLUMN_DOUBLE, COLUMN_DATE, COLUMN_TIME, COLUMN_TEXT };

#define TABLE_NO_COLUMN SIZE_MAX

struct table_columns {
    size_t count;
    const char *const *names;
    const enum column_type *types;
    const size_t *labels; /* the --by or --key columns, in the order given */
    size_t label_count;
    bool grouped;
    size_t order; /* these two only in a file of series */
    size_t value;
};

struct table_task {
    struct hash identity;
    /* Values of wire/value.h, one after another. A row has a scalar for each column. A group has
     * a text scalar for each --by column, then a data frame of all columns. */
    struct bytes fields;
};

struct table;

/* Reads the file through, checks it and fixes the columns' types. NULL on failure. */
struct table *table_open(const struct table_options *options, struct error *error);

const struct table_columns *table_columns(const struct table *table);

/* Yields the tasks once, in order of first appearance, each valid until the next call.
 * Returns 1 for a task, 0 at the end and -1 on failure. */
int table_next(struct table *table, struct table_task *task, struct error *error);

void table_close(struct table *table);

/* Appends `text` as one value, typed as a cell that is alone in its column would be. For --set. */
void table_put_cell(struct buffer *buffer, const char *text);

#endif
