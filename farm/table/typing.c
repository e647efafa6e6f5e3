#include "table/typing.h"

#include "base/log.h"
#include "table/verdict.h"

static bool fits_alone(const struct census *census, enum reading reading, enum reading rival)
{
    return census->fitting[reading] == census->filled && census->fitting[rival] < census->filled;
}

static struct habits find_habits(const struct column *columns, const struct census *censuses,
                                 size_t count, char separator)
{
    struct habits habits = {.separator = separator};
    for (size_t i = 0; i < count; i++) {
        const struct census *census = &censuses[i];
        if (columns[i].forced && columns[i].type == COLUMN_TEXT)
            continue;
        if (census->dates < census->filled && !census_has(census, TRAIT_CODE)) {
            habits.point |= fits_alone(census, READ_POINT, READ_COMMA);
            habits.comma |= fits_alone(census, READ_COMMA, READ_POINT);
        }
        habits.day_first |= fits_alone(census, READ_DAY_FIRST, READ_MONTH_FIRST);
        habits.month_first |= fits_alone(census, READ_MONTH_FIRST, READ_DAY_FIRST);
    }
    return habits;
}

/* One letter alone is as likely a sex or a nucleotide. */
static bool is_one_letter(const struct census *census)
{
    return !census_has(census, TRAIT_FULL_LOGICAL) &&
           census_has(census, TRAIT_LETTER_T) != census_has(census, TRAIT_LETTER_F);
}

static bool decide_logical(const struct verdict *verdict)
{
    struct column *column = verdict->column;
    const struct census *census = verdict->census;
    column->reading = READ_LOGICAL;
    if (!verdict_all_fit(verdict, READ_LOGICAL))
        return (!column->forced && !census_has(census, TRAIT_FULL_LOGICAL)) ||
               verdict_on_strays(verdict, census->fitting[READ_LOGICAL], "TRUE or FALSE");
    if (!column->forced && is_one_letter(census))
        verdict_note(verdict, census_has(census, TRAIT_LETTER_T) ? TRAIT_LETTER_T : TRAIT_LETTER_F,
                     "is the only value there, and is read as text; say --types '%s=logical' for "
                     "TRUE and FALSE",
                     column->name);
    else
        column->type = COLUMN_LOGICAL;
    return true;
}

static bool has_more_dates(const struct column *column, const struct census *census)
{
    const uint32_t formatted = census->fitting[READ_FORMAT];
    const uint32_t dates = formatted > census->dates ? formatted : census->dates;
    if (dates != census->numbers)
        return dates > census->numbers;
    /* 10.2024, or 20240131 under --date-format, is a date only where a number would not do. */
    return dates > 0 && (column->orders || census_has(census, TRAIT_CODE));
}

static bool decide_type(const struct verdict *verdict)
{
    struct column *column = verdict->column;
    const struct census *census = verdict->census;
    if (column->label || column->unused || (column->forced && column->type == COLUMN_TEXT)) {
        column->type = COLUMN_TEXT;
        return true;
    }
    if (column->forced)
        return column->type == COLUMN_LOGICAL  ? decide_logical(verdict)
               : column->type == COLUMN_DOUBLE ? verdict_on_numbers(verdict)
                                               : verdict_on_dates(verdict);
    column->type = COLUMN_TEXT;
    if (column->measures && (uint64_t)census->units * 2 > census->filled)
        return verdict_refuse(
            verdict, TRAIT_UNIT,
            "is not a plain number; with --types '%s=double', 5%% is 0.05 and $5 is 5",
            column->name);
    if (column->measures) {
        column->forced = census_has(census, TRAIT_CODE) || census->numbers == 0;
        return verdict_on_numbers(verdict) &&
               (column->type == COLUMN_DOUBLE || verdict_on_strays(verdict, 0, "a number"));
    }
    if ((uint64_t)census->fitting[READ_LOGICAL] * 2 > census->filled || census->filled == 0)
        return decide_logical(verdict);
    if (has_more_dates(column, census))
        return verdict_on_dates(verdict);
    if ((uint64_t)census->units * 2 > census->filled) {
        verdict_note(verdict, TRAIT_UNIT,
                     "is read as text; with --types '%s=double', 5%% is 0.05 and $5 is 5",
                     column->name);
        return true;
    }
    return census->numbers == 0 || verdict_on_numbers(verdict);
}

static bool check_order(const struct verdict *verdict)
{
    const struct column *column = verdict->column;
    const struct census *census = verdict->census;
    if (column->type == COLUMN_TEXT && !column->forced) {
        if (census->digits_only < census->filled &&
            (uint64_t)census->sequential * 2 >= census->filled)
            return verdict_refuse(verdict, TRAIT_SEQUENTIAL,
                                  "looks like a date or a number, but the column is text, which "
                                  "--order would sort wrongly; say --date-format, --types "
                                  "'%s=double', or --types '%s=text' to sort it as text",
                                  column->name, column->name);
        log_note("%s: column %s is text, so --order sorts it by its characters, and by the value "
                 "of any digits",
                 column->settings->path, column->name);
    }
    if (census_has(census, TRAIT_MISSING) && column->type != COLUMN_TEXT)
        verdict_warn(verdict, TRAIT_MISSING, "is missing; --order puts such rows last");
    return true;
}

static void note_missing(const struct verdict *verdict)
{
    const struct column *column = verdict->column;
    const struct census *census = verdict->census;
    if (column->label && census_has(census, TRAIT_MISSING))
        verdict_warn(verdict, TRAIT_MISSING, "is empty, and counts as a name like any other");
    else if (census->filled > 0 && census_has(census, TRAIT_BARE_NA) &&
             !census_has(census, TRAIT_NOT_INITIALS) && column->settings->na_count == 0)
        verdict_note(verdict, TRAIT_BARE_NA, "is read as missing; say --na '' if it is a code");
}

bool typing_decide(struct column *columns, const struct census *censuses, size_t count,
                   char separator, struct error *error)
{
    struct habits habits = find_habits(columns, censuses, count, separator);
    bool any_bare = false;
    bool all_text = true;
    for (size_t i = 0; i < count; i++) {
        const struct verdict verdict = {&columns[i], &censuses[i], &habits, error};
        if (!decide_type(&verdict) ||
            (columns[i].orders && !columns[i].label && !check_order(&verdict)))
            return false;
        if (!columns[i].unused && !columns[i].measures)
            note_missing(&verdict);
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
    struct census census = {0};
    census_add(&census, column, (struct cell){text, false}, 1);
    column->type = COLUMN_TEXT;
    if (census.fitting[READ_LOGICAL] == census.filled && !is_one_letter(&census)) {
        column->type = COLUMN_LOGICAL;
    } else if (census.fitting[READ_POINT] > 0) {
        column->reading = READ_POINT;
        if (!census_has(&census, TRAIT_CODE) && !census_has(&census, TRAIT_GROUPED_IF_POINT))
            column->type = COLUMN_DOUBLE;
    } else if (census.dates > 0 && !census_has(&census, TRAIT_SHORT_YEAR) &&
               !census_has(&census, TRAIT_UNDOTTED_DOUBT)) {
        column->reading = census.fitting[READ_DAY_FIRST] > 0 ? READ_DAY_FIRST : READ_MONTH_FIRST;
        column->type = census_has(&census, TRAIT_TIMED) ? COLUMN_TIME : COLUMN_DATE;
    }
    census_free(&census);
}
