#ifndef SERIES_DOUBTS_H
#define SERIES_DOUBTS_H

/* Reasons not to trust a forecast, whatever model made it. Each is a warning of its task. */

#include "jobs/forecast/series/series.h"

enum doubt { DOUBT_OLD, DOUBT_SHORT, DOUBT_FAR, DOUBT_NEGATIVE, DOUBTS };

/* Adds the warnings that the series and its `horizon` point forecasts call for. */
void doubts_warn(struct series *series, const struct request *request, const double *mean);

/* Whether a task has this doubt, given its recorded warning. A series grows old as the others go
 * on, without being run again, so that doubt is judged anew. */
bool doubts_hold(enum doubt doubt, const struct task_rows *rows, const struct request *request,
                 struct bytes warning);

/* What is said of such series, as in "3 series ended long ago". */
const char *doubts_describe(enum doubt doubt);

#endif
