#ifndef TABLE_GRID_H
#define TABLE_GRID_H

/* A task's value seen as named columns and rows of typed cells. docs/results.md has the rules. */

#include "table/cell.h"

/* {0} is ready for use, and serves any number of values, one at a time. */
struct grid {
    size_t rows;
    size_t columns;

    /* The rest is the module's own. */
    struct buffer sources;
    struct buffer names;
    struct buffer name; /* of the part that is being added */
    struct buffer pool;
    struct buffer listed; /* the cells of list columns */
};

enum grid_state { GRID_TABLE, GRID_NO_TABLE, GRID_NO_MEMORY };

/* `value` is one value of wire/value.h, and must outlive the use of the grid and of its cells.
 * NULL and other empty values are tables with no rows. */
enum grid_state grid_open(struct grid *grid, struct bytes value);
void grid_free(struct grid *grid);

/* Valid UTF-8 and never empty, but several columns may have one name. */
struct bytes grid_name(const struct grid *grid, size_t column);

/* The first column of that name, or SIZE_MAX. */
size_t grid_find(const struct grid *grid, const char *name);

/* The vector that holds this column's cells, and perhaps others'; empty if there is none. */
struct bytes grid_vector(const struct grid *grid, size_t column);

/* The type of a column's cells, also when there are no rows. It is CELL_NULL for a list column,
 * whose cells each have their own. */
enum cell_type grid_type(const struct grid *grid, size_t column);

void grid_cell(const struct grid *grid, size_t row, size_t column, struct cell *cell);

#endif
