#ifndef READER_PERIOD_NAMES_H
#define READER_PERIOD_NAMES_H

/* Column names that stand for periods: dates, numbers, or numbers after a stem as in d_1 and V2. */

#include "table/reader/settings.h"

struct period_name {
    struct bytes stem;
    struct bytes period; /* a date or a number; empty if the name is no period */
    bool dated;          /* a date or a year */
};

struct period_name period_name_read(const char *name, const struct settings *settings);

/* The stem that the most names have, and how many have it and the next commonest. */
struct period_stem {
    struct bytes text;
    size_t count, first, last;
    size_t rival_count, rival;
};

struct period_stem period_names_stem(const struct period_name *names, size_t count);

/* Whether the name's stem is this one with other digits, as that of X2021.01 is beside X2020. The
 * stems then hold part of a date. */
bool period_name_varies_stem(const struct period_name *name, struct bytes stem);

static inline bool period_name_has_stem(const struct period_name *name, struct bytes stem)
{
    return name->period.size > 0 && bytes_equal(name->stem, stem);
}

#endif
