#ifndef READER_ROWS_H
#define READER_ROWS_H

/* Splits a file into rows of cells as RFC 4180 does, counts its lines and enforces the limits. A
 * line ends with LF, CR or both. Blanks around a cell, or around its quotes, are dropped. */

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

enum {
    ROWS_LARGEST_CELL = 8 << 20,
    ROWS_LARGEST_ROW = 32 << 20,
    ROWS_MOST_COLUMNS = 65536,
    ROWS_MOST_LINES = 2000000000,
};

struct csv_cell {
    struct bytes text;
    bool quoted;
};

struct csv_row {
    const struct csv_cell *cells;
    size_t count;
    size_t extent; /* the count without empty cells at the end */
    uint32_t line; /* where it starts, from 1 */
    bool after_gap;
};

struct rows;

/* NULL on failure. */
struct rows *rows_open(const char *path, const char *encoding, struct error *error);

/* Starts a pass, leaving out the first `skip` lines whatever they hold. */
void rows_start(struct rows *rows, char separator, uint32_t skip);

/* Yields the next row that has a cell with text, valid until the next call. Returns 1 for a row, 0
 * at the end and -1 on failure. */
int rows_next(struct rows *rows, struct csv_row *row, struct error *error);

/* As source_hash. */
struct hash rows_hash(const struct rows *rows);

void rows_close(struct rows *rows);

#endif
