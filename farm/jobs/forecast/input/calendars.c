#include "jobs/forecast/input/calendars.h"

#include <math.h>

#include "jobs/forecast/series/openings.h"
#include "table/date.h"

enum { HOUR = 3600 };

static bool fits(struct calendar calendar, const struct dates *dates)
{
    return calendar_stray(calendar, dates, 0) == dates->count;
}

/* `scratch` is as guess_alone takes it. */
static struct guess guess_dates(const struct calendars *calendars, const struct dates *dates,
                                double *scratch)
{
    if (calendars->period == PERIOD_NONE)
        return (calendars->sparse ? guess_sparse : guess_alone)(dates, calendars->frequency,
                                                                scratch);
    struct calendar calendar = periods_calendar(calendars->period);
    if (calendars->period == PERIOD_DAY && calendars->frequency != 7)
        calendar.pattern = openings_closed_days(dates);
    return (struct guess){calendar, calendar_neighbours(calendar, dates), true, true, true};
}

static struct guess guess_points(struct calendars *calendars, const struct points *points,
                                 bool local, struct dates *dates)
{
    *dates = points_dates(points, local, &calendars->room);
    return dates->count > 0
               ? guess_dates(calendars, dates, (double *)calendars->room.data + dates->count)
               : (struct guess){.calendar = {UNIT_NUMBER, .step = 1}};
}

/* A frequency of a whole day or week says that the closed slots count. */
static struct calendar add_slots(const struct calendars *calendars, struct calendar calendar,
                                 const struct dates *dates, struct buffer *room)
{
    return calendars->frequency > 0 &&
                   fmod(calendars->frequency * calendar.step, DATE_DAY_SECONDS) == 0
               ? calendar
               : openings_add_slots(calendar, dates, room);
}

/* Whether all are at one time of day on the local clock, although its offset changes. */
static bool keeps_local_time(const struct points *points)
{
    const struct point *first = points_at(points, 0);
    bool changes = false;
    for (size_t i = 1; i < points_count(points) && isfinite(points_at(points, i)->date); i++) {
        const struct point *point = points_at(points, i);
        if (fmod(point_date(point, true) - point_date(first, true), DATE_DAY_SECONDS) != 0)
            return false;
        changes |= point->offset != first->offset;
    }
    return changes;
}

/* Steps of an hour or less are even in UTC, unless the place closes by the local clock. Longer ones
 * follow that clock if they are more even on it, or as even while its future is known. Times that
 * were written in another zone must first have followed it through a change. */
static bool follows_clock(struct calendars *calendars, const struct points *points,
                          const struct guess *utc, size_t utc_count, struct guess *local)
{
    struct dates dates;
    *local = guess_points(calendars, points, true, &dates);
    if (!local->fits || dates.count < utc_count)
        return false;
    const bool long_step = local->calendar.unit != UNIT_SECOND || local->calendar.step > HOUR;
    return !utc->fits || local->neighbours > utc->neighbours ||
           add_slots(calendars, local->calendar, &dates, &calendars->slots).slots.size > 0 ||
           (long_step && local->neighbours == utc->neighbours &&
            ((calendars->zoned && (!points->foreign || keeps_local_time(points))) ||
             calendars->sparse));
}

struct own_calendar calendars_add(struct calendars *calendars, const struct points *points)
{
    struct dates dates;
    struct own_calendar own = {guess_points(calendars, points, false, &dates), false};
    if (dates.count == 0)
        return own;
    struct guess local;
    if (points->has_offsets) {
        own.local = follows_clock(calendars, points, &own.guess, dates.count, &local);
        own.guess = own.local ? local : own.guess;
        dates = points_dates(points, own.local, &calendars->room);
    }
    poll_add(&calendars->poll, &own.guess, &dates);
    calendars->uncoded = calendars->uncoded || !(calendars->advice = guess_coded(&dates));
    calendars->uneven = calendars->uneven || !guess_keeps_fraction(&dates);
    for (size_t i = 0; (calendars->sparse || points->axis == AXIS_TIME) && i < points_count(points);
         i++) {
        const double date = point_date(points_at(points, i), true);
        date_set_add(&calendars->all, date, date);
    }
    return own;
}

void calendars_settle(struct calendars *calendars, enum axis axis)
{
    const struct dates *dates = &calendars->dates;
    calendars->dates = date_set_sort(&calendars->all, axis);
    if (dates->count == 0)
        return;
    struct guess *shared = &calendars->shared;
    *shared = guess_dates(calendars, dates, (double *)calendars->all.dates.data + dates->count);
    if (shared->fits && calendars->sparse) {
        shared->sure = true;
        poll_add(&calendars->poll, shared, dates);
    }
    if (shared->fits)
        shared->calendar = add_slots(calendars, shared->calendar, dates, &calendars->shared_slots);
}

struct calendar calendars_choose(struct calendars *calendars, const struct points *points,
                                 const struct own_calendar *own, bool *local)
{
    *local = own->local;
    struct dates dates = points_dates(points, own->local, &calendars->room);
    if (dates.count == 0)
        return own->guess.calendar;
    struct calendar mine = calendars->period == PERIOD_NONE
                               ? guess_among(&own->guess, &dates, &calendars->poll)
                               : own->guess.calendar;
    if (!fits(mine, &dates))
        return mine;
    if (own->local || !points->has_offsets)
        mine = add_slots(calendars, mine, &dates, &calendars->slots);

    /* A series with few rows is closed when all are. */
    const struct calendar shared = calendars->shared.calendar;
    if ((calendar_has_closures(mine) && openings_are_kept(mine, &dates)) ||
        !calendars->shared.fits || shared.unit != mine.unit || shared.step != mine.step ||
        mine.unit == UNIT_MONTH)
        return mine;
    if (!calendar_has_closures(shared))
        return calendars->sparse ? shared : mine;
    const size_t count = dates.count;
    dates = points_dates(points, true, &calendars->room);
    if (dates.count < count || !fits(shared, &dates) || (!calendars->sparse && !shared.slots.size))
        return mine;
    *local = true;
    return shared;
}

bool calendars_are_whole(const struct calendars *calendars)
{
    return !(calendars->all.dates.failed || calendars->shared_slots.failed ||
             calendars->slots.failed || calendars->room.failed);
}

void calendars_free(struct calendars *calendars)
{
    date_set_free(&calendars->all);
    buffer_free(&calendars->shared_slots);
    buffer_free(&calendars->slots);
    buffer_free(&calendars->room);
}
