#ifndef SERIES_RESULT_H
#define SERIES_RESULT_H

/* A model's forecast on its way back: a data frame of dates, numbers and the model's name. */

#include "jobs/forecast/series/series.h"

/* The columns of `horizon` numbers each: the mean, then each level's lower and upper bound. */
static inline size_t result_columns(const struct request *request)
{
    return 1 + 2 * request->level_count;
}

/* With a holdout, the frame has the attribute "scores" that jobs/forecast/scores.h reads. */
void result_put(struct buffer *into, struct series *series, const struct request *request,
                const double *columns, const char *model);

#endif
