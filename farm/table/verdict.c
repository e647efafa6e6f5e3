#include "table/verdict.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"

enum { MOST_NOTES = 20 }; /* a wide file could have thousands */

static void describe(const struct verdict *verdict, enum trait trait, struct error *into,
                     const char *format, va_list arguments)
{
    char rest[1024];
    vsnprintf(rest, sizeof rest, format, arguments);
    error_set(into, "%s line %u: \"%s\" in column %.200s %s", verdict->column->settings->path,
              verdict->census->examples[trait].line, census_example(verdict->census, trait),
              verdict->column->name, rest);
}

bool verdict_refuse(const struct verdict *verdict, enum trait trait, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(verdict, trait, verdict->error, format, arguments);
    va_end(arguments);
    return false;
}

void verdict_note(const struct verdict *verdict, enum trait trait, const char *format, ...)
{
    struct error note;
    va_list arguments;
    va_start(arguments, format);
    describe(verdict, trait, &note, format, arguments);
    va_end(arguments);
    if (++verdict->habits->notes <= MOST_NOTES)
        log_note("%s", note.text);
    else if (verdict->habits->notes == MOST_NOTES + 1)
        log_note("%s: notes on further columns are left out", verdict->column->settings->path);
}

void verdict_warn(const struct verdict *verdict, enum trait trait, const char *format, ...)
{
    struct error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(verdict, trait, &warning, format, arguments);
    va_end(arguments);
    log_note("warning: %s", warning.text);
}

bool verdict_on_strays(const struct verdict *verdict, uint32_t fitting, const char *what)
{
    const struct column *column = verdict->column;
    const struct census *census = verdict->census;
    const enum trait stray = census_misfit(column->reading);
    const bool most = (uint64_t)fitting * 2 >= census->filled ||
                      (fitting > 0 && fitting + census->placeholders == census->filled);
    if (column->measures)
        return verdict_refuse(verdict, stray,
                              "is not %s; correct it, or say --na '%s' if it means missing", what,
                              census_example(census, stray));
    if (column->forced || (uint64_t)fitting * 10 >= (uint64_t)census->filled * 9 ||
        (most && column->orders))
        return verdict_refuse(verdict, stray,
                              "is not %s; correct it, say --na '%s' if it means missing, or "
                              "--types '%s=text'",
                              what, census_example(census, stray), column->name);
    if (most)
        verdict_warn(verdict, stray,
                     "is not %s, so the whole column is text; say --na '%s' if it means missing, "
                     "or --types '%s=text'",
                     what, census_example(census, stray), column->name);
    return true;
}
