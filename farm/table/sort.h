#ifndef TABLE_SORT_H
#define TABLE_SORT_H

/* Sorts rows of a CSV file or a data frame. Missing values come last, and rows that
 * tie keep their order. */

#include "base/buffer.h"

enum sort_rule {
    SORT_MISSING, /* text; a missing number is NaN */
    SORT_NUMBER,
    SORT_BYTES,   /* for text that is declared so, as R's is */
    SORT_NATURAL, /* a run of digits counts by its value, so that week 9 comes before week 10 */
};

struct sort_key {
    enum sort_rule rule; /* the same in a whole column, except where it is missing */
    double number;
    struct bytes text;
};

struct sorter {
    size_t columns;
    struct sort_key (*key)(const struct sorter *sorter, size_t row, size_t column);
};

struct sort_item {
    size_t row;   /* what `key` finds the row by; it rises in the original order */
    double first; /* the module's own */
};

/* Returns the position of the first item that ties with the one before it, or 0. */
size_t sort_items(const struct sorter *sorter, struct sort_item *items, size_t count);

#endif
