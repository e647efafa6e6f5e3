#include "table/verdict.h"

static enum reading best_order(const struct verdict *verdict)
{
    const struct settings *settings = verdict->column->settings;
    const uint32_t *fitting = verdict->census->fitting;
    if (settings->date_format && (fitting[READ_FORMAT] > 0 || verdict->census->dates == 0))
        return READ_FORMAT;
    if (settings->has_date_order)
        return (enum reading)(READ_YEAR_FIRST + settings->date_order);
    enum reading best = READ_YEAR_FIRST;
    for (enum reading next = READ_DAY_FIRST; next <= READ_MONTH_FIRST; next++)
        best = fitting[next] > fitting[best] ? next : best;
    return best;
}

/* Where more than one order fits every cell. */
static bool settle_order(const struct verdict *verdict)
{
    struct column *column = verdict->column;
    const struct census *census = verdict->census;
    const struct habits *habits = verdict->habits;
    const bool day = verdict_all_fit(verdict, READ_DAY_FIRST);
    const bool month = verdict_all_fit(verdict, READ_MONTH_FIRST);
    if (verdict_all_fit(verdict, READ_YEAR_FIRST) && (day || month) &&
        census_has(census, TRAIT_DOUBTFUL_YEAR))
        return verdict_refuse(verdict, TRAIT_DOUBTFUL_YEAR,
                              "could start with the year, the day or the month; say --date-format "
                              "ymd, dmy or mdy, or --types '%s=text'",
                              column->name);
    if (!day || !month || !census_has(census, TRAIT_DOUBTFUL_DAY))
        return true;
    if (habits->day_first != habits->month_first)
        column->reading = habits->day_first ? READ_DAY_FIRST : READ_MONTH_FIRST;
    else if (!census_has(census, TRAIT_UNDOTTED_DOUBT))
        column->reading = READ_DAY_FIRST;
    else
        return verdict_refuse(verdict, TRAIT_DOUBTFUL_DAY,
                              "could have the day or the month first, and no row tells which; say "
                              "--date-format dmy or --date-format mdy%s",
                              column->settings->date_format ? " (the format given does not fit)"
                                                            : "");
    verdict_note(verdict, TRAIT_DOUBTFUL_DAY, "is read with the %s first; --date-format overrides",
                 column->reading == READ_DAY_FIRST ? "day" : "month");
    return true;
}

static bool settle_century(const struct verdict *verdict)
{
    const char *name = verdict->column->name;
    if (census_has(verdict->census, TRAIT_DOUBTFUL_CENTURY))
        return verdict_refuse(verdict, TRAIT_DOUBTFUL_CENTURY,
                              "could be in the 1900s or the 2000s; write years with four digits, "
                              "give a --date-format to read them as 1969 to 2068, or say --types "
                              "'%s=text'",
                              name);
    if (census_has(verdict->census, TRAIT_SHORT_YEAR))
        verdict_note(verdict, TRAIT_SHORT_YEAR,
                     "is read as a date that ends in a year from 1969 to 2029; --date-format or "
                     "--types '%s=text' overrides",
                     name);
    return true;
}

bool verdict_on_dates(const struct verdict *verdict)
{
    struct column *column = verdict->column;
    const struct census *census = verdict->census;
    column->reading = best_order(verdict);
    const bool by_format = column->reading == READ_FORMAT;
    const bool told = by_format || column->settings->has_date_order;
    if (!verdict_all_fit(verdict, column->reading)) {
        const uint32_t fitting = census->fitting[column->reading];
        return verdict_on_strays(verdict, fitting > census->dates ? fitting : census->dates,
                                 told          ? "a date in the --date-format given"
                                 : fitting > 0 ? "a date like the others"
                                               : "a date in a known form (see --date-format)");
    }
    if (!told && (!settle_order(verdict) || !settle_century(verdict)))
        return false;
    const enum trait timed = by_format ? TRAIT_TIMED_BY_FORMAT : TRAIT_TIMED;
    if (!column->forced)
        column->type = census_has(census, timed) ? COLUMN_TIME : COLUMN_DATE;
    else if (column->type == COLUMN_DATE && census_has(census, timed))
        return verdict_refuse(verdict, timed, "has a time of day; say --types '%s=time'",
                              column->name);
    return true;
}
