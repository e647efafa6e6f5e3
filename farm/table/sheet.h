#ifndef TABLE_SHEET_H
#define TABLE_SHEET_H

/* A file as named columns and rows of exactly that many cells: without its titles, empty rows,
 * empty unnamed columns and row names. */

#include "table/layout.h"

/* What flags call the unnamed first column that write.csv adds. */
#define SHEET_ROW_NAMES "row.names"

enum { SHEET_LONGEST_NAME = 10000 }; /* R's limit on a symbol */

struct sheet {
    size_t count;
    char **names;
    struct layout layout;
    const struct settings *settings;
    struct rows *rows;
    size_t *positions; /* of each column in the file's rows */
    struct cell *cells;
    size_t header_count;
    size_t header_extent;
    bool drops_row_names;
    bool row_names_noted;
    uint32_t total_line; /* of the first row that starts with "Total" */
    uint32_t last_line;
};

/* `settings` must outlive the sheet. Call sheet_close after a failure too. */
bool sheet_open(struct sheet *sheet, const struct settings *settings, bool keep_row_names,
                struct error *error);

/* Starts a pass at the first row below the header. */
bool sheet_start(struct sheet *sheet, struct error *error);

/* As rows_next. */
int sheet_next(struct sheet *sheet, struct row *row, struct error *error);

/* After a whole pass: warns if the last row looks like a sum of the others. */
void sheet_note_total(const struct sheet *sheet);

void sheet_close(struct sheet *sheet);

#endif
