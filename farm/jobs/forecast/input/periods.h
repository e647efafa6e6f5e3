#ifndef INPUT_PERIODS_H
#define INPUT_PERIODS_H

/* --every and --aggregate: one point for all the rows of a period, or of a date. Periods follow the
 * local clock, and go by their start. */

#include "jobs/forecast/input/points.h"

enum period {
    PERIOD_NONE,
    PERIOD_HOUR,
    PERIOD_DAY,
    PERIOD_WEEK, /* from Monday */
    PERIOD_MONTH,
    PERIOD_QUARTER,
    PERIOD_YEAR,
};

enum aggregate { AGGREGATE_NONE, AGGREGATE_SUM, AGGREGATE_MEAN, AGGREGATE_COUNT, AGGREGATE_LAST };

/* From the flags' words, which may be NULL, and back. */
enum period periods_find(const char *name);
enum aggregate periods_find_aggregate(const char *name, const char *period);
const char *periods_name(enum period period);
const char *periods_aggregate_name(enum aggregate aggregate);

struct calendar periods_calendar(enum period period);

/* The start of the period that holds a date or a clock reading: a clock reading for an hour, and
 * else a date. */
double periods_start(enum period period, enum axis axis, double date);

/* Regressors become their means. Returns how many empty values were left out of a period that has
 * others. */
size_t periods_aggregate(struct points *points, enum period period, enum aggregate aggregate);

#endif
