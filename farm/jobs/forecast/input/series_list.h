#ifndef INPUT_SERIES_LIST_H
#define INPUT_SERIES_LIST_H

/* A table's groups as the tasks that jobs/forecast/series/task.h reads. All are read before any is
 * written, since the whole file tells a series its calendar and where it ends. Both show in the
 * task's fields, so a resume fits the series again if they change. */

#include "jobs/forecast/input/calendars.h"
#include "jobs/forecast/input/ending.h"
#include "jobs/forecast/input/future.h"
#include "rundir/tasklist.h"
#include "table/table.h"

/* What is done to the rows of each series. */
struct shaping {
    enum period period;
    enum aggregate aggregate;
    bool zeros;
    const char *future_path; /* may be NULL */
};

/* {0} is empty. */
struct series_list {
    const char *names[2 + MOST_REGRESSORS]; /* as points_put_frame takes them; the table's */
    char usual[96];                         /* the calendar of most series, in words */
    int frequency;                          /* and its season */
    bool numbered;                          /* that calendar is of plain numbers */
    bool mixed;                             /* some series have another frequency */
    size_t future_steps; /* that the regressors of most series have; 0 if none has any */
    double usual_end;    /* as in struct request */
    bool has_offsets;

    /* The rest is the module's own. */
    struct shaping shaping;
    const struct zone *zone;
    struct calendars calendars;
    struct file_ending ending;
    struct future future;
    double unfinished;      /* the start of the period that is left out, or NaN */
    double end, end_offset; /* of the last point of the file that has a value */
    size_t left_out;        /* empty values of aggregated periods */
    size_t too_new;         /* series with values only in the unfinished period */
    struct points points;
    struct buffer entries, room;
};

/* The request gives the user's frequency and zone, and must outlive the list. */
bool series_list_read(struct series_list *list, struct table *table,
                      const struct table_options *options, const struct shaping *shaping,
                      const struct request *request, struct error *error);
bool series_list_write(struct series_list *list, struct tasklist_writer *writer,
                       struct error *error);
void series_list_free(struct series_list *list);

#endif
