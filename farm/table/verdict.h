#ifndef TABLE_VERDICT_H
#define TABLE_VERDICT_H

/* The case of one column, shared by the files that type it. */

#include "table/census.h"

/* What all columns together tell about the file. */
struct habits {
    char separator;
    bool point, comma; /* some column is numbers with this decimal mark alone */
    bool day_first, month_first;
    size_t notes; /* printed so far */
};

struct verdict {
    struct column *column;
    const struct census *census;
    struct habits *habits;
    struct error *error;
};

/* Each says `FILE line N: "CELL" in column NAME ` of the first cell with the trait, then the rest.
 * verdict_refuse returns false. */
bool verdict_refuse(const struct verdict *verdict, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void verdict_note(const struct verdict *verdict, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void verdict_warn(const struct verdict *verdict, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For a column of which `fitting` cells are `what`, such as "a number", and whose reading leaves
 * some out: refuses it, or leaves it text, with a warning if that may surprise. */
bool verdict_on_strays(const struct verdict *verdict, uint32_t fitting, const char *what);

/* For a column that has numbers, or dates. Each sets the type, or leaves it text, or refuses. */
bool verdict_on_numbers(const struct verdict *verdict);
bool verdict_on_dates(const struct verdict *verdict);

static inline bool verdict_all_fit(const struct verdict *verdict, enum reading reading)
{
    return verdict->census->fitting[reading] == verdict->census->filled;
}

#endif
