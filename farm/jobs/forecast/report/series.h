#ifndef REPORT_SERIES_H
#define REPORT_SERIES_H

/* One series of a forecast run, as the page draws it. */

#include "jobs/forecast/scores.h"
#include "table/grid.h"

/* Set `run` and `axes`, an empty object, and leave the rest 0. */
struct series_reader {
    const struct rundir *run;
    json_t *axes; /* each list of places, which series often share, and its number */
    size_t share; /* the bytes that one series may take */
    size_t bytes; /* about what the series that were read so far take on the page */
    struct grid grid;
    struct buffer text;
};

/* A new reference, or NULL on failure. It has "name", "axis" (date,
 * time or number), "points" in all, and the latest of them as "x" and "y". A series is "pending",
 * or has failed with a "message", or has "model", "warning", "scores", "error", "loses", "ahead" (x
 * continued), "mean", and "bands": a lower and an upper edge for each level. Lists of numbers are
 * text with commas, where nothing is NA; "x" and "ahead" are numbers of `axes`. */
json_t *series_read(struct series_reader *reader, uint64_t task, struct error *error);

/* A series' `error`, to sort by, which is NaN without scores; and whether it loses to the seasonal
 * naive forecast. */
struct comparison {
    double error;
    bool loses;
};

struct comparison series_compare(const double scores[SCORE_COUNT]);

void series_reader_free(struct series_reader *reader);

#endif
