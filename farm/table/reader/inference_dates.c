#include "table/reader/inference.h"

static enum reading best_order(const struct inference *inference)
{
    const struct settings *settings = inference->column->settings;
    const uint32_t *fitting = inference->stats->fitting;
    if (settings->date_format && (fitting[READ_FORMAT] > 0 || inference->stats->dates == 0))
        return READ_FORMAT;
    if (settings->has_date_order)
        return (enum reading)(READ_YEAR_FIRST + settings->date_order);
    enum reading best = READ_YEAR_FIRST;
    for (enum reading next = READ_DAY_FIRST; next <= READ_MONTH_FIRST; next++)
        best = fitting[next] > fitting[best] ? next : best;
    return best;
}

/* Where more than one order fits every cell. */
static bool settle_order(const struct inference *inference)
{
    struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    const struct conventions *conventions = inference->conventions;
    const bool day = inference_all_fit(inference, READ_DAY_FIRST);
    const bool month = inference_all_fit(inference, READ_MONTH_FIRST);
    if (inference_all_fit(inference, READ_YEAR_FIRST) && (day || month) &&
        column_stats_has(stats, TRAIT_DOUBTFUL_YEAR))
        return inference_refuse(
            inference, TRAIT_DOUBTFUL_YEAR,
            "could start with the year, the day or the month; say --date-format "
            "ymd, dmy or mdy, or --types '%s=text'",
            column->name);
    if (!day || !month || !column_stats_has(stats, TRAIT_DOUBTFUL_DAY))
        return true;
    if (conventions->day_first != conventions->month_first)
        column->reading = conventions->day_first ? READ_DAY_FIRST : READ_MONTH_FIRST;
    else if (!column_stats_has(stats, TRAIT_UNDOTTED_DOUBT))
        column->reading = READ_DAY_FIRST;
    else
        return inference_refuse(
            inference, TRAIT_DOUBTFUL_DAY,
            "could have the day or the month first, and no row tells which; say "
            "--date-format dmy or --date-format mdy%s",
            column->settings->date_format ? " (the format given does not fit)" : "");
    inference_note(inference, TRAIT_DOUBTFUL_DAY,
                   "is read with the %s first; --date-format overrides",
                   column->reading == READ_DAY_FIRST ? "day" : "month");
    return true;
}

static bool settle_century(const struct inference *inference)
{
    const char *name = inference->column->name;
    if (column_stats_has(inference->stats, TRAIT_DOUBTFUL_CENTURY))
        return inference_refuse(inference, TRAIT_DOUBTFUL_CENTURY,
                                "could be in the 1900s or the 2000s; write years with four digits, "
                                "give a --date-format to read them as 1969 to 2068, or say --types "
                                "'%s=text'",
                                name);
    if (column_stats_has(inference->stats, TRAIT_SHORT_YEAR))
        inference_note(inference, TRAIT_SHORT_YEAR,
                       "is read as a date that ends in a year from 1969 to 2029; --date-format or "
                       "--types '%s=text' overrides",
                       name);
    return true;
}

bool inference_on_dates(const struct inference *inference)
{
    struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    column->reading = best_order(inference);
    const bool by_format = column->reading == READ_FORMAT;
    const bool told = by_format || column->settings->has_date_order;
    if (!inference_all_fit(inference, column->reading)) {
        const uint32_t fitting = stats->fitting[column->reading];
        return inference_on_strays(inference, fitting > stats->dates ? fitting : stats->dates,
                                   told          ? "a date in the --date-format given"
                                   : fitting > 0 ? "a date like the others"
                                                 : "a date in a known form (see --date-format)");
    }
    if (!told && (!settle_order(inference) || !settle_century(inference)))
        return false;
    const enum trait timed = by_format ? TRAIT_TIMED_BY_FORMAT : TRAIT_TIMED;
    if (!column->forced)
        column->type = column_stats_has(stats, timed) ? COLUMN_TIME : COLUMN_DATE;
    else if (column->type == COLUMN_DATE && column_stats_has(stats, timed))
        return inference_refuse(inference, timed, "has a time of day; say --types '%s=time'",
                                column->name);
    return true;
}
