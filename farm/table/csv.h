#ifndef TABLE_CSV_H
#define TABLE_CSV_H

/* The cells of the run directory's CSV files: valid UTF-8, quoted only where needed. */

#include "table/cell.h"

/* Text that a spreadsheet would run as a formula gets a leading apostrophe, unless `exact`. */
struct csv_guard {
    bool exact;
    uint64_t guarded; /* cells so far */
};

void csv_put_text(struct buffer *into, struct bytes text, struct csv_guard *guard);
void csv_put_cell(struct buffer *into, const struct cell *cell, struct csv_guard *guard);

/* A line is written as cells that each end in a comma. This ends the one that began at `start`. */
static inline void csv_end_line(struct buffer *into, size_t start)
{
    if (into->size == start)
        return;
    into->size--;
    /* Readers skip a blank line. */
    if (into->size == start)
        buffer_add_text(into, "\"\"");
    buffer_add_byte(into, '\n');
}

#endif
