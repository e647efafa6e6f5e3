#ifndef READER_WIDE_H
#define READER_WIDE_H

/* A file with a series in each row and periods across the columns, as rows of labels, a period and
 * a value. A series runs from its first value to its last. */

#include "table/reader/column_stats.h"
#include "table/reader/csv_file.h"

/* {0} is closed. */
struct wide {
    size_t count;
    const char **names;
    struct table_options options; /* with --by, --order and --value for these names */

    /* The rest is the module's own. */
    struct csv_file *csv;
    struct wide_period *periods;
    size_t period_count;
    size_t *labels; /* the file's columns; none if the rows are numbered instead */
    size_t label_count;
    struct buffer by;
    struct csv_cell *cells;
    struct csv_row row;
    size_t next, end; /* among the periods */
    uint32_t rows, empty_rows, first_empty_line;
    bool noted;
    char number[16];
};

/* Call wide_close after a failure too. */
bool wide_open(struct wide *wide, struct csv_file *csv, const struct table_options *options,
               struct error *error);

/* As csv_file_start and csv_file_next. */
bool wide_start(struct wide *wide, struct error *error);
int wide_next(struct wide *wide, struct csv_row *row, struct error *error);

/* Where the file has a cell of the latest row. A period is in the header. */
struct cell_place wide_place(const struct wide *wide, size_t cell);

void wide_close(struct wide *wide);

/* If the column names look like periods, puts the advice to say --wide before the error's text,
 * which may be empty. Returns whether they do. */
bool wide_advise(const struct csv_file *csv, struct error *error);

#endif
