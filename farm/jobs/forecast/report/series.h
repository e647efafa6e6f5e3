#ifndef REPORT_SERIES_H
#define REPORT_SERIES_H

/* One series of a forecast run, as the page draws it. */

#include "jobs/forecast/backtest.h"
#include "jobs/forecast/scores.h"
#include "table/grid.h"

/* Set the first four, `axes` to an empty object, and leave the rest 0. */
struct series_reader {
    const struct rundir *run;
    const struct request *request;
    const struct backtest_scores *backtest; /* NULL without one */
    json_t *axes; /* each list of places, which series often share, and its number */
    size_t share; /* the bytes that one series may take */
    size_t bytes; /* about what the series that were read so far take on the page */
    struct grid grid;
    struct buffer text;
};

/* A new reference, or NULL on failure. It has "name", "axis" (date, time or number), "points" in
 * all, and the latest of them as "x" and "y". A series is "pending", or has failed with a
 * "message", or has "model", "warning", "doubts", "scores", "error", "loses", "ahead" (x
 * continued), "mean", and "bands": a lower and an upper edge for each level. Lists of numbers are
 * text with commas, where nothing is NA; "x" and "ahead" are numbers of `axes`. */
json_t *series_read(struct series_reader *reader, uint64_t task, struct error *error);

/* How a forecast did: on the holdout, or else by the first method of the backtest. The backtest's
 * leading measure stands in for MASE. */
struct comparison {
    double scores[SCORE_COUNT];
    double error; /* to sort by; NaN without scores */
    bool loses;   /* to the seasonal naive forecast */
};

struct comparison series_compare(const struct series_reader *reader,
                                 const struct recorded_series *series);

void series_reader_free(struct series_reader *reader);

#endif
