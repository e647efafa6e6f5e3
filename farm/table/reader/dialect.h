#ifndef READER_DIALECT_H
#define READER_DIALECT_H

/* Finds the separator and the header from a file's first rows. */

#include "table/reader/rows.h"
#include "table/reader/settings.h"

struct dialect {
    char separator;
    uint32_t skip;      /* lines above the header */
    size_t usual_count; /* of cells in a row, which empty ones at the end can raise */
    bool hidden_corner; /* the header has no cell above the row names, as from write.table */
    uint32_t last_fact; /* the last of some lines of facts between the header and the dates, or 0 */
};

/* A fault in the rows is left for the pass that reads them all. */
bool dialect_find(struct rows *rows, const struct settings *settings, struct dialect *dialect,
                  struct error *error);

#endif
