#ifndef SERIES_GUESS_H
#define SERIES_GUESS_H

/* Which calendar a series follows. Its own dates decide if they can, and else the file's others.
 * `frequency` is the user's, or 0. */

#include "jobs/forecast/series/calendar.h"

struct guess {
    struct calendar calendar;
    size_t neighbours; /* dates that are one step after the date before */
    bool fits;         /* no date is out of step */
    bool sure;         /* enough dates are one step apart */
    bool firm;         /* so many that no sparser reading is likely */
};

/* `scratch` has room for as many numbers as there are dates. */
struct guess guess_alone(const struct dates *dates, int frequency, double *scratch);

/* The same for dates that are known to leave many steps out. */
struct guess guess_sparse(const struct dates *dates, int frequency, double *scratch);

/* The calendars of a file's series; {0} is empty. */
struct poll {
    size_t count;
    struct {
        struct calendar calendar;
        uint64_t weight;
    } entries[64];
};

void poll_add(struct poll *poll, const struct guess *guess, const struct dates *dates);

/* At least one series must have been added. */
struct calendar poll_winner(const struct poll *poll);

struct calendar guess_among(const struct guess *own, const struct dates *dates,
                            const struct poll *poll);

/* If the numbers all look like 20240131, 202401 or 20241, what to do about it; else NULL. */
const char *guess_coded(const struct dates *dates);

/* Whether all have one fraction, as 2023.1 and 2024.1 do. Such numbers are evenly spaced years. */
bool guess_keeps_fraction(const struct dates *dates);

#endif
