#ifndef SERIES_RESULT_H
#define SERIES_RESULT_H

/* A task's value: the data frame that results.csv shows, with these attributes.
 *   scores    with a holdout a named vector, and with a backtest a data frame, for scores.csv
 *   backtest  the data frame for backtest.csv
 *   tallies   for each method and then the seasonal naive, the sums of each step's struct tally */

#include "jobs/forecast/series/accuracy.h"

#define RESULT_SCORES "scores"
#define RESULT_BACKTEST "backtest"
#define RESULT_TALLIES "tallies"
#define RESULT_NAIVE "seasonal naive"

enum { FORECAST_TEXT_SIZE = 256 };

struct forecast {
    size_t origin; /* the number of steps that it was made from */
    size_t method;
    enum { FORECAST_DUE, FORECAST_MADE, FORECAST_FAILED } state;
    double *columns; /* as request_columns() counts them */
    char model[FORECAST_TEXT_SIZE];
};

struct backtest {
    const struct forecast *forecasts;
    size_t count;
    const struct tally *tallies; /* [method_count + 1][horizon] */
};

/* `forecast` is NULL if there is only a backtest. */
void result_put(struct buffer *into, const struct series *series, const struct request *request,
                const struct forecast *forecast, const struct backtest *backtest);

/* The name of a method, or of the seasonal naive that follows them. */
const char *result_method_name(const struct request *request, size_t method);

/* Reads back what result_put wrote. False if the result answers another request. */
bool result_read_tallies(const struct value *result, const struct request *request,
                         struct tally *tallies);

#endif
