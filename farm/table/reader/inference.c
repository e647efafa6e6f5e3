#include "table/reader/inference.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"

enum { MOST_NOTES = 20 }; /* a wide file could have thousands */

static void describe(const struct inference *inference, enum trait trait, struct error *into,
                     const char *format, va_list arguments)
{
    char rest[1024];
    vsnprintf(rest, sizeof rest, format, arguments);
    const struct cell_place place = inference->stats->examples[trait].place;
    error_set(into, "%s line %u: \"%s\" in column %.200s %s", inference->column->settings->path,
              place.line, column_stats_example(inference->stats, trait), place.column, rest);
}

bool inference_refuse(const struct inference *inference, enum trait trait, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(inference, trait, inference->error, format, arguments);
    va_end(arguments);
    return false;
}

void inference_note(const struct inference *inference, enum trait trait, const char *format, ...)
{
    struct error note;
    va_list arguments;
    va_start(arguments, format);
    describe(inference, trait, &note, format, arguments);
    va_end(arguments);
    if (++inference->conventions->notes <= MOST_NOTES)
        log_note("%s", note.text);
    else if (inference->conventions->notes == MOST_NOTES + 1)
        log_note("%s: notes on further columns are left out", inference->column->settings->path);
}

void inference_warn(const struct inference *inference, enum trait trait, const char *format, ...)
{
    struct error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(inference, trait, &warning, format, arguments);
    va_end(arguments);
    log_note("warning: %s", warning.text);
}

bool inference_on_strays(const struct inference *inference, uint32_t fitting, const char *what)
{
    const struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    const enum trait stray = column_stats_misfit(column->reading);
    const bool most = (uint64_t)fitting * 2 >= stats->filled ||
                      (fitting > 0 && fitting + stats->placeholders == stats->filled);
    if (column->explains && fitting == 0)
        return inference_refuse(inference, stray,
                                "is not %s; a regressor holds numbers, or TRUE and FALSE, so give "
                                "each category a column of 0 and 1",
                                what);
    if (column->measures)
        return inference_refuse(inference, stray,
                                "is not %s; correct it, or say --na '%s' if it means missing", what,
                                column_stats_example(stats, stray));
    if (column->forced || (uint64_t)fitting * 10 >= (uint64_t)stats->filled * 9 ||
        (most && column->orders))
        return inference_refuse(inference, stray,
                                "is not %s; correct it, say --na '%s' if it means missing, or "
                                "--types '%s=text'",
                                what, column_stats_example(stats, stray), column->name);
    if (most)
        inference_warn(inference, stray,
                       "is not %s, so the whole column is text; say --na '%s' if it means missing, "
                       "or --types '%s=text'",
                       what, column_stats_example(stats, stray), column->name);
    return true;
}
