#ifndef TABLE_COLUMNS_H
#define TABLE_COLUMNS_H

/* The union of the columns that tasks return, in order of first appearance, under unique names. */

#include "base/hash_map.h"
#include "table/grid.h"

/* Tasks that each return new names would make a table that grows as the square of their number.
 * So a value adds columns only if its rows would then have at most this many that it lacks. */
enum { COLUMNS_MOST_SPARE = 10000 };

/* {0} is ready for use. */
struct columns {
    size_t count;
    size_t reserved; /* the first so many */
    bool unbounded;  /* lifts COLUMNS_MOST_SPARE */

    /* The rest is the module's own. */
    struct buffer items;
    struct buffer texts;
    struct buffer places; /* for each column of the last grid, its column here */
    struct hash_map numbers;
    uint64_t turn;
};

/* Adds a column that is not returned, such as an input column, before any grid is placed. False if
 * memory ran out. */
bool columns_reserve(struct columns *columns, const char *name);

enum columns_state { COLUMNS_PLACED, COLUMNS_TOO_MANY, COLUMNS_NO_MEMORY };

/* Finds or adds a column for each of the grid's. A name that is taken, also by the same grid, gets
 * ".result", then ".result2" and so on. Placing the same grids again in the same order adds
 * nothing. */
enum columns_state columns_place(struct columns *columns, const struct grid *grid);

/* Where a column of the grid that was placed last stands in the union. */
static inline size_t columns_place_of(const struct columns *columns, size_t grid_column)
{
    return ((const uint32_t *)columns->places.data)[grid_column];
}

/* Valid UTF-8, until the next change. */
struct bytes columns_name(const struct columns *columns, size_t column);

/* R picks a difftime's unit by its size, so tasks differ. This converts a CELL_DURATION to the unit
 * of the first that was passed for that column. */
void columns_align(struct columns *columns, size_t column, struct cell *duration);

void columns_free(struct columns *columns);

#endif
