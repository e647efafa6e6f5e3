#ifndef TABLE_FRAME_H
#define TABLE_FRAME_H

/* Turns one group's cells into a data frame, sorted by --order. */

#include "table/schema.h"

/* {0} is ready for use, and serves all groups. */
struct frame {
    struct buffer members; /* scratch, for each row */
    struct buffer first;   /* struct cell, for each column */
    bool ties_noted;
};

/* Appends a group's fields as table.h describes them. `cells` is from groups_cells. Returns the
 * cells of one of its rows, valid until the next call, or NULL on failure. */
const struct cell *frame_put(struct frame *frame, const struct schema *schema, struct bytes cells,
                             struct buffer *out, struct error *error);

void frame_free(struct frame *frame);

#endif
