#ifndef FORECAST_SERIES_LIST_H
#define FORECAST_SERIES_LIST_H

/* A table's groups as the tasks that jobs/forecast/series/series.h reads. All are read before any
 * is written, since the other series tell a short one its calendar. That calendar is one of the
 * task's fields, so a resume fits the series again if it changes. */

#include "jobs/forecast/series/guess.h"
#include "rundir/tasklist.h"
#include "table/table.h"

/* {0} is empty. */
struct series_list {
    struct calendar usual; /* of most series */
    bool mixed;            /* some have another frequency */
    struct buffer entries;
    struct buffer room;
};

/* `frequency` is the user's, or 0. */
bool series_list_read(struct series_list *list, struct table *table, int frequency,
                      struct error *error);
bool series_list_write(struct series_list *list, struct tasklist_writer *writer,
                       struct error *error);
void series_list_free(struct series_list *list);

#endif
