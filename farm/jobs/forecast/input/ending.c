#include "jobs/forecast/input/ending.h"

#include <math.h>

#include "jobs/forecast/series/guess.h"
#include "table/date.h"

enum { MOST_COMPARED = 64, ENOUGH_ALIKE = 4, WEEK = 7 * DATE_DAY_SECONDS };

static enum period unit_of(enum period period)
{
    return period == PERIOD_HOUR ? PERIOD_HOUR : PERIOD_DAY;
}

void ending_add(struct file_ending *ending, const struct points *points, enum period period)
{
    ending->axis = points->axis;
    for (size_t i = 0; i < points_count(points); i++) {
        const double date = point_date(points_at(points, i), true);
        if (!isnan(points_at(points, i)->value))
            date_set_add(&ending->latest, periods_start(unit_of(period), points->axis, date), date);
    }
}

/* How far into its day or hour each of the latest earlier ones reached, in rising order. With
 * `alike`, only those count that stand in the same place of the week. */
static size_t list_reaches(const struct dates *latest, double unit, bool alike, double *reaches)
{
    const double last = floor(latest->at[latest->count - 1] / unit);
    size_t count = 0;
    for (size_t i = latest->count - 1; i-- > 0 && count < MOST_COMPARED;) {
        const double start = floor(latest->at[i] / unit);
        if (!alike || fmod((last - start) * unit, WEEK) == 0)
            reaches[count++] = latest->at[i] - start * unit;
    }
    calendar_sort(reaches, count);
    return count;
}

/* Whether the last day or hour ends clearly earlier than the others do. If the rows come at random
 * times, the margin leaves about one whole period in a hundred out. `exact` tells that they come at
 * fixed times. */
static bool stops_early(const struct dates *latest, enum period period, bool *exact)
{
    const double unit = period == PERIOD_HOUR ? periods_calendar(period).step : DATE_DAY_SECONDS;
    double reaches[MOST_COMPARED];
    size_t count = list_reaches(latest, unit, true, reaches);
    if (count < ENOUGH_ALIKE || reaches[0] < reaches[count - 1])
        count = list_reaches(latest, unit, false, reaches);
    if (count == 0)
        return *exact = false;
    const double usual = reaches[count / 2];
    const double early = reaches[count / 10];
    const double last = latest->at[latest->count - 1];
    *exact = usual == early;
    return last - floor(last / unit) * unit < usual - 2.5 * (usual - early);
}

struct neighbours {
    double first, before, after;
};

/* The first day with a row, and the days that would have had one before it and after the last, by
 * the calendar of those that have one. */
static struct neighbours find_neighbours(struct file_ending *ending, size_t count)
{
    double *days = (double *)ending->latest.dates.data;
    for (size_t i = 0; i < count; i++)
        days[i] = periods_start(PERIOD_DAY, ending->axis, days[i]);
    const struct dates dates = {AXIS_DATE, days, count};
    const struct guess guess = guess_sparse(&dates, 0, days + count);
    if (!guess.fits)
        return (struct neighbours){days[0], days[0] - 1, days[count - 1] + 1};
    const double span = round(calendar_position(guess.calendar, &dates, days[count - 1]) -
                              calendar_position(guess.calendar, &dates, days[0]));
    return (struct neighbours){days[0], calendar_after(guess.calendar, &dates, -span - 1),
                               calendar_after(guess.calendar, &dates, 1)};
}

struct file_ends ending_find(struct file_ending *ending, enum period period)
{
    struct file_ends ends = {NAN, NAN, NAN};
    const struct dates latest = date_set_sort(&ending->latest, ending->axis);
    if (latest.count == 0)
        return ends;
    ends.last = latest.at[latest.count - 1];
    const double start = periods_start(period, ending->axis, ends.last);
    bool exact = false;
    bool early = ending->axis == AXIS_TIME && stops_early(&latest, period, &exact);
    if (period > PERIOD_DAY) {
        const struct neighbours days = find_neighbours(ending, latest.count);
        early = (early && exact) || periods_start(period, AXIS_DATE, days.after) == start;
        if (days.before >= periods_start(period, AXIS_DATE, days.first))
            ends.late_start = days.first;
    }
    ends.unfinished = early ? start : NAN;
    return ends;
}
