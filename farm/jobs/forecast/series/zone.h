#ifndef SERIES_ZONE_H
#define SERIES_ZONE_H

/* A time zone as a table of its offsets from UTC. Rank 0 makes the table and the job's set-up
 * carries it, so results do not depend on each host's zone files. Times are seconds since 1970; a
 * clock reading is a time plus its offset. */

#include <stddef.h>

#include "base/error.h"

enum { ZONE_MOST_SPANS = 640 };

struct zone_span {
    double from, offset;
};

/* {0} is no zone. */
struct zone {
    char name[64];
    size_t count;
    struct zone_span spans[ZONE_MOST_SPANS];
};

/* Reads the years 1900 to 2100 of a zone of the tz database, such as Europe/Paris. */
bool zone_load(struct zone *zone, const char *name, struct error *error);

double zone_offset(const struct zone *zone, double time);

/* The offset of a clock reading. Where the clocks go back, `again` picks the second time that it
 * is shown. A reading that they skip has the offset from before. */
double zone_offset_of_clock(const struct zone *zone, double clock, bool again);

#endif
