#ifndef READER_GROUP_FRAME_H
#define READER_GROUP_FRAME_H

/* Turns one group's cells into a data frame, sorted by --order. */

#include "table/reader/schema.h"

/* {0} is ready for use, and serves all groups. */
struct group_frame {
    struct buffer rows;     /* struct sort_item, for each row */
    struct buffer *columns; /* each one's items */
    size_t column_count;
    struct buffer first; /* struct csv_cell, for each column */
    bool ties_noted;
};

/* Appends a group's fields as table.h describes them. `cells` is from groups_cells. Returns the
 * cells of one of its rows, valid until the next call, or NULL on failure. */
const struct csv_cell *group_frame_put(struct group_frame *frame, const struct schema *schema,
                                       struct bytes cells, struct buffer *out, struct error *error);

void group_frame_free(struct group_frame *frame);

#endif
