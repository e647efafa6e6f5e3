#ifndef READER_GROUPS_H
#define READER_GROUPS_H

/* Brings each group's rows together in about as many bytes as the file has: one pass measures the
 * groups, and a second packs each row into its group's place. */

#include "table/grouping.h"
#include "table/reader/rows.h"
#include "wire/cursor.h"

/* {0} is empty. Groups are numbered in order of first appearance. */
struct groups {
    size_t count;
    struct grouping numbers;
    struct buffer ends; /* a size_t a group: first its size, then how far it is packed */
    uint8_t *packed;
    size_t size;
    struct buffer row;
};

/* Both return false if memory ran out. */
bool groups_measure(struct groups *groups, struct hash identity, const struct csv_row *row);
bool groups_begin_packing(struct groups *groups);

/* False if the row was not measured. */
bool groups_pack(struct groups *groups, struct hash identity, const struct csv_row *row);
void groups_end_packing(struct groups *groups);

/* A group's cells, row by row in file order, for groups_next_cell. */
struct bytes groups_cells(const struct groups *groups, size_t group);

static inline struct csv_cell groups_next_cell(struct cursor *cells)
{
    const uint64_t head = cursor_count(cells);
    return (struct csv_cell){cursor_take(cells, head >> 1), head & 1};
}

void groups_free(struct groups *groups);

#endif
