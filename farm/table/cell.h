#ifndef TABLE_CELL_H
#define TABLE_CELL_H

/* One item of an R vector, with the meaning that its class gives it. */

#include "wire/value.h"

enum cell_type {
    CELL_NULL, /* a NULL in a list: missing, and of no type */
    CELL_LOGICAL,
    CELL_INTEGER, /* bit64's too, so it may not fit R's integers */
    CELL_DOUBLE,
    CELL_COMPLEX,
    CELL_TEXT,     /* a factor's too */
    CELL_DATE,     /* days since 1970 */
    CELL_TIME,     /* seconds since 1970 */
    CELL_DURATION, /* a difftime */
};

struct cell {
    enum cell_type type;
    bool missing;        /* NA; NaN is a number */
    bool zoned;          /* a time that R shows in another zone than UTC */
    enum text_kind kind; /* of text */
    union {
        int64_t integer; /* or logical */
        struct bytes text;
        struct {
            double number;
            union {
                double imaginary;
                double unit;   /* of a duration, in seconds */
                double offset; /* of a zoned time, from UTC; 0 if it is not known */
            };
        };
    };
};

/* A vector whose items can be read in any order. Its texts or levels are kept in a `pool`, a buffer
 * that several vectors may share and that their owner empties. */
struct cells {
    enum value_type storage;
    const uint8_t *items;
    enum cell_type type;
    bool zoned;
    const uint8_t *offsets; /* the items of VALUE_OFFSETS, or NULL */
    double unit;
    size_t first_text;
    size_t text_count;
};

/* False unless the value is a logical, numeric, complex or text vector, or if memory ran out. */
bool cells_open(struct cells *cells, const struct value *value, struct buffer *pool);

/* `index` is below the value's length. */
void cells_read(const struct cells *cells, size_t index, const struct buffer *pool,
                struct cell *cell);

/* Reads a vector of length 1; anything else gives a CELL_NULL. The pool is left as it was. */
bool cell_of_scalar(const struct value *value, struct buffer *pool, struct cell *cell);

/* A logical, number, date, time or duration as a double; NaN for anything else and for NA. */
double cell_number(const struct cell *cell);

/* Appends the cell as results.csv spells it, before any quoting; nothing if it is missing. */
void cell_spell(struct buffer *into, const struct cell *cell);

#endif
