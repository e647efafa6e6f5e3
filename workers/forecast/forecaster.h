#ifndef FORECAST_FORECASTER_H
#define FORECAST_FORECASTER_H

/* The forecasts of one series: from the end of its data, and from each origin of a backtest.
 *
 *   1. forecaster_begin lists them, and makes those whose method is a compiled model.
 *   2. The caller makes those that are still due, by R's forecast package.
 *   3. forecaster_end scores them, and writes the task's value. */

#include "jobs/forecast/series/result.h"
#include "models/model.h"

/* {0} is empty, and serves any number of jobs. */
struct forecaster {
    struct request request;
    struct series series; /* its warning is the task's */
    struct forecast *forecasts;
    size_t count;

    /* The rest is the module's own. */
    const struct model *models[MOST_METHODS]; /* NULL for a method that is not compiled */
    struct error first_failure;
    struct buffer forecast_room, column_room, regressor_room, tally_room;
};

bool forecaster_prepare(struct forecaster *forecaster, struct bytes setup, struct error *error);

/* `fields` must last until forecaster_end. */
bool forecaster_begin(struct forecaster *forecaster, struct bytes fields, struct error *error);

/* A regressor's values up to the forecast's last step, until the next call; NULL if memory ran
 * out. A gap after the origin holds the value before it, and forecaster_end blanks that step. */
const double *forecaster_regressor(struct forecaster *forecaster, const struct forecast *forecast,
                                   size_t regressor);

/* Records why a forecast could not be made. False if that fails the series; a backtest only loses
 * the origin. */
bool forecaster_fail(struct forecaster *forecaster, struct forecast *forecast,
                     const struct error *why);

bool forecaster_end(struct forecaster *forecaster, struct buffer *result, struct error *error);

#endif
