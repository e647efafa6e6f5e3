#ifndef READER_MIXED_PERIODS_H
#define READER_MIXED_PERIODS_H

/* Statistics offices put years, quarters and months in one column. One pass finds the finest period
 * at which each series has a value, and later passes leave the other rows out. */

#include "table/reader/schema.h"

/* {0} keeps every row. */
struct mixed_periods {
    const struct schema *schema;
    size_t column;    /* of periods */
    size_t value;     /* TABLE_NO_COLUMN if it is not known */
    unsigned lengths; /* a bit for each number of months that a period of the column has */
    bool mixed;
    struct identity identity;
    struct hash_map finest; /* months, for each series */
    struct csv_cell *cells;
    char year[8];
    uint32_t left_out;
    bool failed; /* memory ran out */
};

void mixed_periods_begin(struct mixed_periods *periods, const struct schema *schema,
                         const char *value);

/* For each row of the first pass, which may end once this returns false. */
bool mixed_periods_watch(struct mixed_periods *periods, const struct csv_row *row);

/* After that pass. */
void mixed_periods_settle(struct mixed_periods *periods);

/* Whether the row stays. A year that stays is respelled as a date. */
bool mixed_periods_keep(struct mixed_periods *periods, struct csv_row *row);

/* After one whole pass: says how many rows were left out. */
void mixed_periods_note(const struct mixed_periods *periods);

void mixed_periods_free(struct mixed_periods *periods);

#endif
