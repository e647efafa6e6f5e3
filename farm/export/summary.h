#ifndef EXPORT_SUMMARY_H
#define EXPORT_SUMMARY_H

/* The few lines that end a run. */

#include "export/scores.h"
#include "export/sheet.h"
#include "export/statuses.h"

/* What was written. */
struct exported {
    const char *results_name;
    struct sheet results;
    struct statuses statuses;
    struct score_means scores;
};

bool summary_put(struct buffer *into, const struct rundir *run, double seconds,
                 const struct exported *exported, struct error *error);

#endif
