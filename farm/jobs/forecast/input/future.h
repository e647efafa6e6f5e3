#ifndef INPUT_FUTURE_H
#define INPUT_FUTURE_H

/* The regressors' future: from the file that --future names, or from a series' last rows. That file
 * may lack some --by columns, and a row then serves every series that agrees in the others. */

#include "base/hash_map.h"
#include "jobs/forecast/input/periods.h"

/* {0} is no file. */
struct future {
    bool ordered;
    struct buffer keys;     /* for each of its --by columns, which label of a series that is */
    struct hash_map groups; /* each one's number, from 1 */
    struct buffer starts;   /* of each group in `saved` */
    struct buffer saved;
    struct points points;
    double contested; /* a date for which future_add found two rows that differ, or NaN */
};

struct future_source {
    struct table_options options;        /* those of the series' file, with the other path */
    const struct table_columns *columns; /* of the series' file */
    enum period period;
    enum aggregate aggregate;
    const struct zone *zone;
};

bool future_read(struct future *future, const struct future_source *source, struct error *error);

/* Adds the file's rows that are later than the series' last value, but for those at which the
 * calendar is closed and those that repeat another. Returns how many of the last points are then
 * the future. */
size_t future_add(struct future *future, struct bytes labels, struct calendar calendar, bool local,
                  struct points *points);

/* Refuses the file, if there is one, when future_add has met rows that contradict each other. */
bool future_check(const struct future *future, const char *path, struct error *error);

void future_free(struct future *future);

#endif
