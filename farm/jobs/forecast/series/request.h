#ifndef SERIES_REQUEST_H
#define SERIES_REQUEST_H

/* What is asked for each series: the job's set-up. */

#include "base/buffer.h"
#include "jobs/forecast/series/zone.h"

enum { MOST_LEVELS = 16, MOST_SEASONS = 4, MOST_METHODS = 16, MOST_REGRESSORS = 64 };
enum { METHOD_NAME_SIZE = 32 };

struct request {
    size_t horizon;
    bool holdout; /* the last `horizon` points are kept back */

    size_t season_count; /* 0 where the calendar decides */
    int seasons[MOST_SEASONS];
    size_t level_count;
    double levels[MOST_LEVELS]; /* in percent */

    /* The names given to --model. The first makes the forecast from the end of the data. */
    size_t method_count;
    char methods[MOST_METHODS][METHOD_NAME_SIZE];
    size_t origins, step; /* of the backtest; 0 origins for none */
    bool backtest_only;   /* no regressor has future values */

    size_t regressor_count;
    bool chooses_lambda;
    double lambda, minimum; /* NaN if not given */

    double usual_end; /* where the file's series end; NaN if their dates cannot be compared */
    bool zoned;       /* times came with an offset, or there is a zone */
    struct zone zone;
};

void request_put(const struct request *request, struct buffer *setup);
bool request_read(struct request *request, struct bytes setup);

/* The columns of `horizon` numbers that make a forecast: the mean, then each level's lower and
 * upper bound. */
static inline size_t request_columns(const struct request *request)
{
    return 1 + 2 * request->level_count;
}

/* Whether R's forecast package makes this method's forecasts. */
static inline bool request_method_needs_r(const char *method)
{
    return strcmp(method, "auto.arima") == 0 || strcmp(method, "ets") == 0;
}

/* The user's shortest season, or 0. */
static inline int request_frequency(const struct request *request)
{
    return request->season_count > 0 ? request->seasons[0] : 0;
}

#endif
