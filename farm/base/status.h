#ifndef BASE_STATUS_H
#define BASE_STATUS_H

/* How a run ended, from the engine up to the exit status and the R session. The first five have
 * the numbers of rankfarm_status. */
enum run_status {
    RUN_DONE,
    RUN_STOPPED,  /* by a signal, a deadline or the caller; it can be resumed */
    RUN_REFUSED,  /* it cannot run as it was asked for */
    RUN_BROKEN,   /* a rank was lost or a file cannot be written; it can be resumed */
    RUN_CLOSED,   /* rank 0 closed the farm instead of running a job */
    RUN_FAILURES, /* done, or given up, with tasks that failed */
};

#endif
