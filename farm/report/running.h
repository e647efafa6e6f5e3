#ifndef REPORT_RUNNING_H
#define REPORT_RUNNING_H

/* The tasks that are running, and what their progress says about the time that is left. */

#include "rundir/manifest.h"
#include "rundir/running_file.h"

struct running_list {
    struct running_task *tasks; /* the caller frees it */
    size_t count;
};

/* A run that is not `live` has none. */
struct running_list running_list_read(const struct rundir *run, bool live);

/* For the `left` tasks that are still to finish, running or not. `rate` is in tasks a second, or
 * NaN, and so is the answer if nothing is known. */
double running_seconds_left(struct running_list list, double left, double rate, double workers);

/* Appends whole lines. */
bool running_put(struct buffer *into, const struct rundir *run, struct running_list list,
                 struct error *error);

/* A new array, or NULL on failure. */
json_t *running_json(const struct rundir *run, struct running_list list, struct error *error);

#endif
