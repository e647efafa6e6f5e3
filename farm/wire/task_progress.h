#ifndef WIRE_TASK_PROGRESS_H
#define WIRE_TASK_PROGRESS_H

/* What the master is told about an interpreter's time. */

#include <stdint.h>

/* How far a running task has come. What it has not said is NaN. */
struct task_progress {
    double seconds; /* of this attempt */
    double from;    /* where this attempt began: 0, unless it went on from a checkpoint */
    double done;
    double total;
};

/* From when an interpreter was started, or given the job, until it was ready for tasks. Both are
 * on the clock of an outcome's `started`. */
struct start_interval {
    int64_t from;
    int64_t until;
};

#endif
