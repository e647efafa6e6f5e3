#ifndef READER_CSV_FILE_H
#define READER_CSV_FILE_H

/* A file as named columns and rows of exactly that many cells: without its titles, empty rows,
 * empty unnamed columns and row names. */

#include "table/reader/dialect.h"

/* What flags call the unnamed first column that write.csv adds. */
#define CSV_FILE_ROW_NAMES "row.names"

enum { CSV_FILE_LONGEST_NAME = 10000 }; /* R's limit on a symbol */

struct csv_file {
    size_t count;
    char **names;
    struct dialect dialect;
    const struct settings *settings;
    struct rows *rows;
    size_t *positions; /* of each column in the file's rows */
    struct csv_cell *cells;
    size_t header_count;
    size_t header_extent;
    bool short_rows; /* set it to take the cells that a row lacks at its end as empty */
    bool drops_row_names;
    bool row_names_noted;
    uint32_t total_line; /* of the first row that starts with "Total" */
    uint32_t last_line;
};

/* `settings` must outlive the sheet. Call csv_file_close after a failure too. */
bool csv_file_open(struct csv_file *csv, const struct settings *settings, bool keep_row_names,
                   struct error *error);

/* Starts a pass at the first row below the header. */
bool csv_file_start(struct csv_file *csv, struct error *error);

/* As rows_next. */
int csv_file_next(struct csv_file *csv, struct csv_row *row, struct error *error);

/* After a whole pass: warns if the last row looks like a sum of the others. */
void csv_file_note_total(const struct csv_file *csv);

void csv_file_close(struct csv_file *csv);

#endif
