#ifndef EXPORT_SHEET_H
#define EXPORT_SHEET_H

/* Writes a file like results.csv: each task's input columns and repetition, and then a value's
 * rows under the union of all values' columns. */

#include "export/columns.h"
#include "export/csv.h"
#include "store/manifest.h"

struct sheet {
    uint64_t rows;
    uint64_t no_tables; /* values that have no row because of their shape */
    uint64_t too_wide;  /* and because of COLUMNS_MOST_SPARE */
    uint64_t first_no_table;
    struct csv_guard guard;

    /* The rest is the module's own. */
    const struct rundir *run;
    struct draft draft;
    bool repeated;
    size_t width; /* of the header that was written, or 0 */
    struct columns columns;
    struct grid grid;
    struct buffer sources; /* for each returned column, the grid's column or SIZE_MAX */
    struct buffer pool;
    struct buffer input; /* the cells of row `input_row` */
    uint64_t input_row;
    uint64_t input_guarded;
};

/* After success, sheet_publish or sheet_discard must follow. */
bool sheet_begin(struct sheet *sheet, const struct rundir *run, const char *name,
                 struct error *error);

/* Add the tasks in input order. */
bool sheet_add(struct sheet *sheet, uint64_t task, struct bytes value, struct error *error);

/* The header is written on the guess that the first value has all columns. If that was wrong, call
 * sheet_restart and add the same tasks once more. */
bool sheet_is_outgrown(const struct sheet *sheet);
void sheet_restart(struct sheet *sheet);

/* Both leave the counts. */
bool sheet_publish(struct sheet *sheet, struct error *error);
void sheet_discard(struct sheet *sheet);

#endif
