#ifndef OUTPUTS_RESULTS_CSV_H
#define OUTPUTS_RESULTS_CSV_H

/* Writes a file like results.csv: each task's input columns and repetition, and then a value's
 * rows under the union of all values' columns. */

#include "rundir/manifest.h"
#include "table/columns.h"
#include "table/csv.h"

struct results_csv {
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

/* After success, results_csv_publish or results_csv_discard must follow. */
bool results_csv_begin(struct results_csv *file, const struct rundir *run, const char *name,
                       struct error *error);

/* Add the tasks in input order. */
bool results_csv_add(struct results_csv *file, uint64_t task, struct bytes value,
                     struct error *error);

/* The header is written on the guess that the first value has all columns. If that was wrong, call
 * results_csv_restart and add the same tasks once more. */
bool results_csv_is_outgrown(const struct results_csv *file);
void results_csv_restart(struct results_csv *file);

/* Both leave the counts. */
bool results_csv_publish(struct results_csv *file, struct error *error);
void results_csv_discard(struct results_csv *file);

#endif
