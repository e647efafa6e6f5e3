#ifndef SERIES_TASK_H
#define SERIES_TASK_H

/* A forecast task as it is stored. docs/format.md describes its last two fields: the calendar, and
 * a data frame of the order column if there is one, the values, and the regressors. */

#include "jobs/forecast/series/calendar.h"
#include "jobs/forecast/series/request.h"
#include "wire/value.h"

/* An attribute of the frame: how many of its last rows only give future regressors. */
#define TASK_FUTURE "future"

/* A view into the fields. */
struct task_rows {
    struct calendar calendar;
    enum axis axis;
    size_t count, future;
    bool ordered; /* without an order column, rows are numbered from 1 */
    struct bytes order_name;
    struct value order;
    struct value offsets; /* empty unless the calendar follows the local clock */
    struct value values;
    struct value regressors[MOST_REGRESSORS];
    struct bytes regressor_names[MOST_REGRESSORS];
};

bool task_rows_open(struct task_rows *rows, struct bytes fields, size_t regressor_count);

/* In UTC. */
double task_rows_date(const struct task_rows *rows, size_t row);

/* On the calendar's clock. */
double task_rows_clock(const struct task_rows *rows, size_t row);

enum axis task_axis_of(const struct value *order);

/* Appends a date as results.csv spells it. */
void task_spell_date(struct buffer *into, enum axis axis, double date);

#endif
