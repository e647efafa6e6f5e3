#ifndef SERIES_CALENDAR_H
#define SERIES_CALENDAR_H

/* The dates on which a series can have a value. A calendar fixes the step between them, and the
 * series fixes where they fall, so one weekly calendar serves Mondays and Fridays alike. */

#include "base/buffer.h"

enum axis { AXIS_NUMBER, AXIS_DATE, AXIS_TIME };

/* Finite and strictly rising, as R holds them: days or seconds since 1970. */
struct dates {
    enum axis axis;
    const double *at;
    size_t count; /* at least 1 */
};

/* Tasks store these numbers. */
enum calendar_unit {
    UNIT_NUMBER,
    UNIT_FRACTION, /* R's time(), perhaps rounded: `step` is the number of points in a year */
    UNIT_SECOND,
    UNIT_DAY,
    UNIT_MONTH,
};

enum { MONTH_END = 31, FIRST_WEEKDAY, LAST_WEEKDAY, WEEKEND = 0x60 };

struct calendar {
    enum calendar_unit unit;
    /* For months, the day, which a shorter month cuts to its last. For a step of one day, the days
     * of the week that are left out, with Monday as bit 0. */
    int pattern;
    double step;
    /* For seconds, the slots of the week that occur, unless all do: rising 16-bit numbers of steps
     * from Monday's midnight. They are borrowed. */
    struct bytes slots;
};

/* Appends the calendar as a task carries it: one value, which docs/format.md describes. It is part
 * of the task's fingerprint. */
void calendar_put(struct buffer *into, struct calendar calendar);

/* From that value's items, which must outlive the calendar. */
bool calendar_read(struct calendar *calendar, struct bytes items);

/* Whether some days or slots of the week never occur. */
static inline bool calendar_has_closures(struct calendar calendar)
{
    return calendar.slots.size > 0 || (calendar.unit == UNIT_DAY && calendar.pattern != 0);
}

/* Sorts dates, or other numbers that are not NaN, into rising order. */
void calendar_sort(double *numbers, size_t count);

/* Where a date stands, in steps from an arbitrary origin; NaN if the pattern excludes it. */
double calendar_position(struct calendar calendar, const struct dates *dates, double date);

/* The date that many steps after the last. */
double calendar_after(struct calendar calendar, const struct dates *dates, double steps);

/* The whole number of steps between two positions, or NaN. */
double calendar_steps(struct calendar calendar, double from, double to);

/* How many dates are one step after the date before. */
size_t calendar_neighbours(struct calendar calendar, const struct dates *dates);

/* The index of the first date from `from` on that is out of step, or else the count. */
size_t calendar_stray(struct calendar calendar, const struct dates *dates, size_t from);

/* The day of a date, in days since 1970. For times it may be the day before or after, but it is
 * the same for a local midnight in winter and in summer. */
int64_t calendar_day(const struct dates *dates, double date);

/* The points in a season; 1 if there is none. */
int calendar_frequency(struct calendar calendar);

/* The points in a week, if that is a second, longer season; else 0. */
int calendar_week(struct calendar calendar);

/* The mean distance between neighbouring dates, in the axis' unit. */
double calendar_spacing(struct calendar calendar, enum axis axis);

/* The steps from Monday 5 January 1970 to a time. */
int64_t calendar_slot(double step, double time);

/* Appends "monthly", "every 15 minutes" or the like. */
void calendar_describe(struct calendar calendar, struct buffer *into);

/* The day of a month that a pattern picks, in days since 1970. */
int64_t calendar_day_in_month(int pattern, int year, int month);

#endif
