#include "table/reader/typing.h"

#include "base/log.h"
#include "table/reader/inference.h"

static bool fits_alone(const struct column_stats *stats, enum reading reading, enum reading rival)
{
    return stats->fitting[reading] == stats->filled && stats->fitting[rival] < stats->filled;
}

static struct conventions find_habits(const struct column *columns,
                                      const struct column_stats *censuses, size_t count,
                                      char separator)
{
    struct conventions conventions = {.separator = separator};
    for (size_t i = 0; i < count; i++) {
        const struct column_stats *stats = &censuses[i];
        if (columns[i].forced && columns[i].type == COLUMN_TEXT)
            continue;
        if (stats->dates < stats->filled && !column_stats_has(stats, TRAIT_CODE)) {
            conventions.point |= fits_alone(stats, READ_POINT, READ_COMMA);
            conventions.comma |= fits_alone(stats, READ_COMMA, READ_POINT);
        }
        conventions.day_first |= fits_alone(stats, READ_DAY_FIRST, READ_MONTH_FIRST);
        conventions.month_first |= fits_alone(stats, READ_MONTH_FIRST, READ_DAY_FIRST);
    }
    return conventions;
}

/* One letter alone is as likely a sex or a nucleotide. */
static bool is_one_letter(const struct column_stats *stats)
{
    return !column_stats_has(stats, TRAIT_FULL_LOGICAL) &&
           column_stats_has(stats, TRAIT_LETTER_T) != column_stats_has(stats, TRAIT_LETTER_F);
}

static bool decide_logical(const struct inference *inference)
{
    struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    column->reading = READ_LOGICAL;
    if (!inference_all_fit(inference, READ_LOGICAL))
        return (!column->forced && !column_stats_has(stats, TRAIT_FULL_LOGICAL)) ||
               inference_on_strays(inference, stats->fitting[READ_LOGICAL], "TRUE or FALSE");
    if (!column->forced && is_one_letter(stats))
        inference_note(inference,
                       column_stats_has(stats, TRAIT_LETTER_T) ? TRAIT_LETTER_T : TRAIT_LETTER_F,
                       "is the only value there, and is read as text; say --types '%s=logical' for "
                       "TRUE and FALSE",
                       column->name);
    else
        column->type = COLUMN_LOGICAL;
    return true;
}

static bool has_more_dates(const struct column *column, const struct column_stats *stats)
{
    const uint32_t formatted = stats->fitting[READ_FORMAT];
    const uint32_t dates = formatted > stats->dates ? formatted : stats->dates;
    if (dates != stats->numbers)
        return dates > stats->numbers;
    /* 10.2024, or 20240131 under --date-format, is a date only where a number would not do. */
    return dates > 0 && (column->orders || column_stats_has(stats, TRAIT_CODE));
}

static bool decide_type(const struct inference *inference)
{
    struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    if (column->label || column->unused || (column->forced && column->type == COLUMN_TEXT)) {
        column->type = COLUMN_TEXT;
        return true;
    }
    if (column->forced)
        return column->type == COLUMN_LOGICAL  ? decide_logical(inference)
               : column->type == COLUMN_DOUBLE ? inference_on_numbers(inference)
                                               : inference_on_dates(inference);
    column->type = COLUMN_TEXT;
    if (column->explains && stats->filled > 0 && inference_all_fit(inference, READ_LOGICAL)) {
        column->type = COLUMN_LOGICAL;
        return true;
    }
    if (column->measures && (uint64_t)stats->units * 2 > stats->filled)
        return inference_refuse(
            inference, TRAIT_UNIT,
            "is not a plain number; with --types '%s=double', 5%% is 0.05 and $5 is 5",
            column->name);
    if (column->measures) {
        column->forced = column_stats_has(stats, TRAIT_CODE) || stats->numbers == 0;
        return inference_on_numbers(inference) &&
               (column->type == COLUMN_DOUBLE || inference_on_strays(inference, 0, "a number"));
    }
    if ((uint64_t)stats->fitting[READ_LOGICAL] * 2 > stats->filled || stats->filled == 0)
        return decide_logical(inference);
    if (has_more_dates(column, stats))
        return inference_on_dates(inference);
    if ((uint64_t)stats->units * 2 > stats->filled) {
        inference_note(inference, TRAIT_UNIT,
                       "is read as text; with --types '%s=double', 5%% is 0.05 and $5 is 5",
                       column->name);
        return true;
    }
    return stats->numbers == 0 || inference_on_numbers(inference);
}

static bool check_order(const struct inference *inference)
{
    const struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    if (column->type == COLUMN_TEXT && !column->forced) {
        if (stats->digits_only < stats->filled && (uint64_t)stats->sequential * 2 >= stats->filled)
            return inference_refuse(inference, TRAIT_SEQUENTIAL,
                                    "looks like a date or a number, but the column is text, which "
                                    "--order would sort wrongly; say --date-format, --types "
                                    "'%s=double', or --types '%s=text' to sort it as text",
                                    column->name, column->name);
        log_note("%s: column %s is text, so --order sorts it by its characters, and by the value "
                 "of any digits",
                 column->settings->path, column->name);
    }
    if (column_stats_has(stats, TRAIT_MISSING) && column->type != COLUMN_TEXT)
        inference_warn(inference, TRAIT_MISSING, "is missing; --order puts such rows last");
    return true;
}

static void note_missing(const struct inference *inference)
{
    const struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    if (column->label && column_stats_has(stats, TRAIT_MISSING))
        inference_warn(inference, TRAIT_MISSING, "is empty, and counts as a name like any other");
    else if (stats->filled > 0 && column_stats_has(stats, TRAIT_BARE_NA) &&
             !column_stats_has(stats, TRAIT_NOT_INITIALS) && column->settings->na_count == 0)
        inference_note(inference, TRAIT_BARE_NA, "is read as missing; say --na '' if it is a code");
}

bool typing_decide(struct column *columns, const struct column_stats *censuses, size_t count,
                   char separator, struct error *error)
{
    struct conventions conventions = find_habits(columns, censuses, count, separator);
    bool any_bare = false;
    bool all_text = true;
    for (size_t i = 0; i < count; i++) {
        const struct inference inference = {&columns[i], &censuses[i], &conventions, error};
        if (!decide_type(&inference) ||
            (columns[i].orders && !columns[i].label && !check_order(&inference)))
            return false;
        if (!columns[i].unused && !columns[i].measures)
            note_missing(&inference);
        any_bare |= censuses[i].has_bare_cell;
        all_text &= columns[i].type == COLUMN_TEXT || censuses[i].filled == 0;
    }
    /* A program that quotes even numbers means nothing by quoting NA. */
    for (size_t i = 0; i < count; i++)
        columns[i].quotes_matter = any_bare || all_text;
    return true;
}

void typing_decide_alone(struct column *column, struct bytes text)
{
    struct column_stats stats = {0};
    column_stats_add(&stats, column, (struct csv_cell){text, false},
                     (struct cell_place){1, column->name});
    column->type = COLUMN_TEXT;
    if (stats.fitting[READ_LOGICAL] == stats.filled && !is_one_letter(&stats)) {
        column->type = COLUMN_LOGICAL;
    } else if (stats.fitting[READ_POINT] > 0) {
        column->reading = READ_POINT;
        if (!column_stats_has(&stats, TRAIT_CODE) &&
            !column_stats_has(&stats, TRAIT_GROUPED_IF_POINT))
            column->type = COLUMN_DOUBLE;
    } else if (stats.dates > 0 && !column_stats_has(&stats, TRAIT_SHORT_YEAR) &&
               !column_stats_has(&stats, TRAIT_UNDOTTED_DOUBT)) {
        column->reading = stats.fitting[READ_DAY_FIRST] > 0 ? READ_DAY_FIRST : READ_MONTH_FIRST;
        column->type = column_stats_has(&stats, TRAIT_TIMED) ? COLUMN_TIME : COLUMN_DATE;
    }
    column_stats_free(&stats);
}
