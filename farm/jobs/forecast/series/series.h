#ifndef SERIES_SERIES_H
#define SERIES_SERIES_H

/* A forecast task on its way to a model: from rows to values at even steps, with NaN in the gaps.
 * Steps count from the first value that is present. */

#include "jobs/forecast/series/task.h"

/* {0} is empty, and one can be read into again and again. It borrows from the task's fields. */
struct series {
    const double *values; /* any that are kept back follow `length` */
    size_t length;
    const double *regressors[MOST_REGRESSORS]; /* each reaches a horizon past `length` */
    size_t season_count;
    int seasons[MOST_SEASONS];
    struct buffer warning; /* empty if there is none */
    struct task_rows rows;

    /* The rest is the module's own. */
    struct dates dates;  /* on the calendar's clock */
    size_t steps;        /* up to the last date */
    const double *times; /* of each step's row, in UTC */
    struct buffer date_room;
    struct buffer value_room;
};

bool series_lay_out(struct series *series, const struct request *request, struct bytes fields,
                    struct error *error);

/* The date of any step, past or future; times are in UTC. */
double series_date(const struct series *series, const struct request *request, size_t step);

/* Whether every regressor has a value at this step. */
bool series_is_explained(const struct series *series, const struct request *request, size_t step);

/* The buffer to append a further warning to. */
struct buffer *series_warn(struct series *series);

/* Whether so few dates in so many steps look like a mistake, such as a mistyped year. */
bool series_is_too_sparse(size_t dates, double steps);

/* Appends how many steps have no date, and where the longest gap is. */
void series_describe_gaps(struct calendar calendar, const struct dates *dates, struct buffer *into);

void series_free(struct series *series);

#endif
