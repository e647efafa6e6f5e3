#ifndef INPUT_CALENDARS_H
#define INPUT_CALENDARS_H

/* Gives each series of a file its calendar, and the clock that the calendar follows. First every
 * series is added, since the others tell a short or sparse one what its own dates cannot. */

#include "jobs/forecast/input/date_set.h"
#include "jobs/forecast/input/periods.h"
#include "jobs/forecast/series/guess.h"

/* Set the first four, and leave the rest 0. */
struct calendars {
    int frequency; /* the user's, or 0 */
    enum period period;
    bool sparse; /* periods without a row are to be expected */
    bool zoned;  /* the zone, and so the future of the local clock, is known */

    const char *advice; /* if the dates are numbers that stand for dates, what to do */
    bool uncoded;       /* some series' are not */
    bool uneven;        /* as plain numbers, some series' would not be whole years apart */
    struct poll poll;
    struct date_set all; /* on the local clock */
    struct dates dates;  /* the same, once they are sorted */
    struct guess shared; /* what those dates show, with their closed days or slots */
    struct buffer shared_slots, slots, room;
};

/* What a series' own dates show. */
struct own_calendar {
    struct guess guess;
    bool local;
};

struct own_calendar calendars_add(struct calendars *calendars, const struct points *points);

/* After the last series. */
void calendars_settle(struct calendars *calendars, enum axis axis);

/* The calendar's slots last until the next call. */
struct calendar calendars_choose(struct calendars *calendars, const struct points *points,
                                 const struct own_calendar *own, bool *local);

/* False if memory ran out at any time. */
bool calendars_are_whole(const struct calendars *calendars);
void calendars_free(struct calendars *calendars);

#endif
