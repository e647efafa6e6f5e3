#ifndef READER_DATETIME_H
#define READER_DATETIME_H

/* Dates and date-times as people spell them, in seconds since 1970 in UTC. A week, month, quarter
 * or half-year is its first day. */

#include "base/buffer.h"

enum datetime_order {
    DATETIME_YEAR_FIRST,
    DATETIME_DAY_FIRST,
    DATETIME_MONTH_FIRST,
    DATETIME_ORDERS
};

struct datetime {
    unsigned fits;                   /* a bit for each order; 2024-01-31 and Jan 2024 fit all */
    double seconds[DATETIME_ORDERS]; /* for each order that fits */
    bool dotted;                     /* 31.01.2024 */
    bool short_year;                 /* two digits, read as 1969 to 2068 */
    int months;                      /* that it names: 1, 3 or 6; 0 for a week, a day or a time */
};

/* Reads a trimmed cell. False if no order fits. */
bool datetime_read(struct bytes word, struct datetime *datetime);

/* Whether the cell by itself leaves no doubt, and then its value. */
bool datetime_is_plain(const struct datetime *datetime, double *seconds);

/* Reads a trimmed cell with a format of strptime's. A time of day may follow. */
bool datetime_read_format(struct bytes word, const char *format, double *seconds);

/* The seconds east of UTC that a trimmed cell states, or NaN. `format` may be NULL. */
double datetime_offset(struct bytes word, const char *format);

/* Whether the word is four digits that are likely a year. */
bool datetime_is_year(struct bytes word);

/* Whether the word is an English month or weekday, in full or short. */
bool datetime_is_name(struct bytes word);

#endif
