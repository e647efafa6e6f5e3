#ifndef INPUT_ZEROS_H
#define INPUT_ZEROS_H

/* --missing zero: a point with the value 0 for each step that has no row. */

#include "jobs/forecast/input/points.h"

struct zeros {
    struct calendar calendar;
    bool local; /* the calendar follows the local clock */
    double end; /* the file's last date with a value, on the calendar's clock */
    const struct zone *zone;
};

/* Fills from the series' first date to the end. A new point has the regressors of the one before.
 * A series that is out of step is left for the worker to refuse. */
void zeros_fill(struct points *points, const struct zeros *zeros, struct buffer *room);

/* Refuses a file whose dates, all together, are mostly one gap: a mistyped year would otherwise
 * give every series centuries of zeros. */
bool zeros_check(struct calendar calendar, const struct dates *dates, const char *path,
                 struct error *error);

#endif
