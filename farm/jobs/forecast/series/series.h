#ifndef SERIES_SERIES_H
#define SERIES_SERIES_H

/* A forecast task on its way to a model: from rows to values at even steps, with NaN in the gaps.
 * The task's last two fields are the bytes of its calendar and a data frame of the order column,
 * if there is one, and the value column. */

#include "base/error.h"
#include "jobs/forecast/series/calendar.h"
#include "wire/value.h"

enum { MOST_LEVELS = 16 };

/* The job's set-up. */
struct request {
    size_t horizon;
    bool holdout;  /* the last `horizon` points are kept back */
    int frequency; /* 0 where the calendar decides */
    size_t level_count;
    double levels[MOST_LEVELS]; /* in percent */
};

/* With the kind and the model, for plan_forecast in workers/r/forecast.R. */
void request_put(const struct request *request, const char *model, struct buffer *setup);
bool request_read(struct request *request, struct bytes setup);

/* Copies the distinct, finite items of a sorted order column to `room`; there may be none. */
struct dates series_dates(const struct value *order, double *room);

/* {0} is empty, and one can be read into again and again. */
struct series {
    const double *values; /* from the first that is present; any kept back follow `length` */
    size_t length;
    int frequency;
    struct buffer warning; /* empty if there is none */

    struct calendar calendar;
    struct dates dates;
    struct buffer order_name; /* empty without an order column */
    struct buffer date_room;
    struct buffer value_room;
};

bool series_lay_out(struct series *series, const struct request *request, struct bytes fields,
                    struct error *error);

#endif
