#ifndef EXPORT_SUMMARY_H
#define EXPORT_SUMMARY_H

/* The few lines that end a run. */

#include "export/sheet.h"
#include "export/statuses.h"

/* What was written. */
struct exported {
    const char *results_name;
    struct sheet results;
    struct statuses statuses;
};

bool summary_put(struct buffer *into, const struct rundir *run, double seconds,
                 const struct exported *exported, struct error *error);

#endif
