#ifndef DISTRIBUTIONS_DISTRIBUTIONS_H
#define DISTRIBUTIONS_DISTRIBUTIONS_H

/* The report's part for jobs that run the user's own code: how each numeric result is distributed
 * over the repetitions of each input row, or without repetitions over all tasks. */

#include "rundir/manifest.h"

/* As job_kind's report_data, but `match` has no effect. "results" has for each name a list of what
 * sample_json makes, each with a "label". The first "rows" of the "all_rows" fit the page, and
 * "crowded" says that a row had more results than do. "empty_rows" counts the rows that have no
 * number, and "first_empty" is the label of the first. */
json_t *distributions_json(const struct rundir *run, const char *match, struct error *error);

struct bytes distributions_script(void);

#endif
