#ifndef INPUT_ENDING_H
#define INPUT_ENDING_H

/* Whether a file cuts its last or first period short, so that the period's total is too small. The
 * whole file decides, since one series may well have no row late in a period. */

#include "jobs/forecast/input/date_set.h"
#include "jobs/forecast/input/periods.h"

/* {0} is empty. */
struct file_ending {
    enum axis axis;
    struct date_set latest; /* the last clock reading of each day, or of each hour */
};

/* Before the points are aggregated. */
void ending_add(struct file_ending *ending, const struct points *points, enum period period);

/* Each is NaN if there is none. */
struct file_ends {
    double last;       /* the file's last date */
    double unfinished; /* the start of the last period, as periods_start gives it, if it is cut
                          short */
    double late_start; /* the file's first day, if its week or longer period began without it */
};

/* Once, after all points were added. */
struct file_ends ending_find(struct file_ending *ending, enum period period);

#endif
