#ifndef TABLE_MOMENT_H
#define TABLE_MOMENT_H

/* Dates and date-times as people spell them. A month, quarter or week is its first day. */

#include "base/buffer.h"

enum moment_order { MOMENT_YEAR_FIRST, MOMENT_DAY_FIRST, MOMENT_MONTH_FIRST, MOMENT_ORDERS };

struct moment {
    unsigned fits;                 /* a bit for each order; 2024-01-31 and Jan 2024 fit all */
    double seconds[MOMENT_ORDERS]; /* since 1970 in UTC, for each order that fits */
    bool timed;                    /* has a time of day */
    bool dotted;                   /* 31.01.2024 */
    bool short_year;               /* two digits, read as 1969 to 2068 */
    bool unsure_century;           /* 30 to 68, which spreadsheets put in the 1900s */
};

/* Reads a trimmed cell. False if no order fits. */
bool moment_read(struct bytes word, struct moment *moment);

/* Whether the cell by itself leaves no doubt, and then its value. */
bool moment_is_plain(const struct moment *moment, double *seconds);

#endif
