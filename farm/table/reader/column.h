#ifndef READER_COLUMN_H
#define READER_COLUMN_H

/* How one column's cells become values. */

#include "table/reader/rows.h"
#include "table/reader/settings.h"

/* The ways to read a cell that is not text. */
enum reading {
    READ_LOGICAL,
    READ_POINT,
    READ_COMMA,
    READ_YEAR_FIRST, /* these three in the order of enum datetime_order */
    READ_DAY_FIRST,
    READ_MONTH_FIRST,
    READ_FORMAT, /* --date-format */
    READINGS,
};

struct column {
    const char *name;
    const struct settings *settings;
    enum column_type type;
    enum reading reading;
    bool forced;        /* --types gave the type */
    bool label;         /* in --by or --key */
    bool orders;        /* in --order */
    bool measures;      /* to be forecast or in --xreg, so numbers or a refusal */
    bool explains;      /* in --xreg, where TRUE and FALSE will do too */
    bool keeps_offsets; /* of times that order a series */
    bool unused;        /* by a forecast, so text whatever it holds */
    bool quotes_matter; /* "NA" and "" in quotes are text */
};

/* The cell of a column that is not text, as R holds it; NA if missing. False if it does not fit. */
bool column_number(const struct column *column, struct csv_cell cell, double *number);

/* The offset from UTC that a cell of times is written with, in seconds; NA if it has none. */
double column_offset(const struct column *column, struct csv_cell cell);

/* For a column of text. */
bool column_is_missing(const struct column *column, struct csv_cell cell);

/* A vector of wire/value.h: column_begin, `length` items and column_end. column_put also gives
 * what column_number does, unless the column is text. */
void column_begin(const struct column *column, size_t length, struct buffer *out);
bool column_put(const struct column *column, struct csv_cell cell, struct buffer *out,
                double *number);
void column_end(const struct column *column, struct buffer *out);

/* Reads a trimmed cell by --date-format. Beside a format that puts the year later, ISO dates and
 * their like still count. */
bool column_read_format(const struct settings *settings, struct bytes word, double *seconds);

#endif
