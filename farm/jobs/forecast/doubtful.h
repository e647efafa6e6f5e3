#ifndef FORECAST_DOUBTFUL_H
#define FORECAST_DOUBTFUL_H

/* How many forecasts of a run are doubtful, and why. */

#include "jobs/forecast/recorded.h"
#include "jobs/forecast/series/doubts.h"

struct doubtful {
    uint64_t series; /* with any doubt */
    uint64_t counts[DOUBTS];
    uint64_t first[DOUBTS]; /* tasks */
};

/* A bit for each doubt about a series. */
unsigned doubtful_bits(const struct recorded_series *series, const struct request *request);

bool doubtful_count(struct doubtful *doubtful, const struct rundir *run,
                    const struct request *request, struct error *error);

/* Appends whole lines for the summary, if any forecast is doubtful. */
bool doubtful_put(struct buffer *summary, const struct rundir *run, const struct request *request,
                  struct error *error);

#endif
