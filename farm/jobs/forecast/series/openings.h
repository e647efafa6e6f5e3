#ifndef SERIES_OPENINGS_H
#define SERIES_OPENINGS_H

/* Finds the days and the hours that never occur in a series, such as Sundays and nights. They count
 * as closed only if their absence is unlikely to be chance, given how many other steps are absent.
 */

#include "jobs/forecast/series/calendar.h"

/* The pattern of a daily calendar; 0 if no day is closed. */
int openings_closed_days(const struct dates *dates);

/* For a step of a minute or more that divides the day, gives the calendar its slots if some are
 * closed. They replace the content of `room`. */
struct calendar openings_add_slots(struct calendar calendar, const struct dates *dates,
                                   struct buffer *room);

/* Whether nearly all of the calendar's steps between the first and the last date have a date. */
bool openings_are_kept(struct calendar calendar, const struct dates *dates);

#endif
