#ifndef READER_INFERENCE_H
#define READER_INFERENCE_H

/* The case of one column, shared by the files that type it. */

#include "table/reader/column_stats.h"

/* What all columns together tell about the file. */
struct conventions {
    char separator;
    bool point, comma; /* some column is numbers with this decimal mark alone */
    bool day_first, month_first;
    size_t notes; /* printed so far */
};

struct inference {
    struct column *column;
    const struct column_stats *stats;
    struct conventions *conventions;
    struct error *error;
};

/* Each says `FILE line N: "CELL" in column NAME ` of the first cell with the trait, then the rest.
 * inference_refuse returns false. */
bool inference_refuse(const struct inference *inference, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void inference_note(const struct inference *inference, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void inference_warn(const struct inference *inference, enum trait trait, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For a column of which `fitting` cells are `what`, such as "a number", and whose reading leaves
 * some out: refuses it, or leaves it text, with a warning if that may surprise. */
bool inference_on_strays(const struct inference *inference, uint32_t fitting, const char *what);

/* For a column that has numbers, or dates. Each sets the type, or leaves it text, or refuses. */
bool inference_on_numbers(const struct inference *inference);
bool inference_on_dates(const struct inference *inference);

static inline bool inference_all_fit(const struct inference *inference, enum reading reading)
{
    return inference->stats->fitting[reading] == inference->stats->filled;
}

#endif
