#ifndef TABLE_MOMENT_H
#define TABLE_MOMENT_H

/* Dates and date-times as people spell them, in seconds since 1970 in UTC. A week, month, quarter
 * or half-year is its first day. */

#include "base/buffer.h"

enum moment_order { MOMENT_YEAR_FIRST, MOMENT_DAY_FIRST, MOMENT_MONTH_FIRST, MOMENT_ORDERS };

struct moment {
    unsigned fits;                 /* a bit for each order; 2024-01-31 and Jan 2024 fit all */
    double seconds[MOMENT_ORDERS]; /* for each order that fits */
    bool dotted;                   /* 31.01.2024 */
    bool short_year;               /* two digits, read as 1969 to 2068 */
};

/* Reads a trimmed cell. False if no order fits. */
bool moment_read(struct bytes word, struct moment *moment);

/* Whether the cell by itself leaves no doubt, and then its value. */
bool moment_is_plain(const struct moment *moment, double *seconds);

/* Reads a trimmed cell with a format of strptime's. A time of day may follow. */
bool moment_read_format(struct bytes word, const char *format, double *seconds);

/* Whether the word is an English month or weekday, in full or short. */
bool moment_is_name(struct bytes word);

#endif
