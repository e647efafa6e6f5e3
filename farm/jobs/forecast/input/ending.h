#ifndef INPUT_ENDING_H
#define INPUT_ENDING_H

/* Whether a file ends before its last period does, so that the period's total is too small. The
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

/* The start of the last period, as periods_start gives it, if that is unfinished; else NaN. `last`
 * is the file's last date. */
double ending_find_unfinished(struct file_ending *ending, enum period period, double *last);

#endif
