#include "table/verdict.h"

static bool ask_for_decimal(const struct verdict *verdict, enum trait doubt)
{
    return verdict_refuse(verdict, doubt,
                          "has a decimal mark or a mark of thousands, and no cell tells which; say "
                          "--decimal . or --decimal ,");
}

/* Every cell fits both marks, and some differ by it, as 1.234 does. Other columns decide, and
 * else the custom of the separator, but only ever for a decimal mark. */
static bool settle_doubt(const struct verdict *verdict)
{
    const struct habits *habits = verdict->habits;
    const bool point = census_has(verdict->census, TRAIT_DOUBTFUL_POINT);
    const bool comma = census_has(verdict->census, TRAIT_DOUBTFUL_COMMA);
    const enum trait doubt = comma ? TRAIT_DOUBTFUL_COMMA : TRAIT_DOUBTFUL_POINT;
    const bool commas_apart = habits->separator != ',';
    if (habits->point && !(habits->comma && commas_apart))
        verdict->column->reading = READ_POINT;
    else if (habits->comma && !habits->point && (commas_apart || !point))
        verdict->column->reading = READ_COMMA;
    else if (habits->comma || (point && comma) || comma != (habits->separator == ';'))
        return ask_for_decimal(verdict, doubt);
    else if (comma) {
        verdict->column->reading = READ_COMMA;
        verdict_note(verdict, doubt,
                     "is read with a decimal comma; say --decimal . if it marks thousands");
    }
    return true;
}

static void note_spelling(const struct verdict *verdict)
{
    const struct column *column = verdict->column;
    const enum trait grouped =
        column->reading == READ_POINT ? TRAIT_GROUPED_IF_POINT : TRAIT_GROUPED_IF_COMMA;
    if (column->forced || column->settings->decimal)
        return;
    if (census_has(verdict->census, grouped))
        verdict_note(verdict, grouped,
                     "is read as a number with its thousands marked; --decimal or --types "
                     "'%s=text' overrides",
                     column->name);
    else if (column->reading == READ_COMMA && verdict->habits->separator == ',' &&
             !verdict_all_fit(verdict, READ_POINT))
        verdict_note(verdict, census_misfit(READ_POINT),
                     "is read as a number with a decimal comma; say --types '%s=text' to keep it",
                     column->name);
}

bool verdict_on_numbers(const struct verdict *verdict)
{
    struct column *column = verdict->column;
    const struct census *census = verdict->census;
    const char decimal = column->settings->decimal;
    if (census_has(census, TRAIT_CODE) && !column->forced) {
        if ((uint64_t)census->numbers * 2 >= census->filled)
            verdict_note(verdict, TRAIT_CODE,
                         "would lose digits as a number, so the column is text; say --types "
                         "'%s=double' for numbers",
                         column->name);
        return true;
    }
    /* Among commas as separators and decimal points, "1,2" is a list or a slip. */
    const bool points_only =
        !decimal && verdict->habits->separator == ',' && verdict->habits->point && !column->forced;
    const bool by_comma =
        decimal ? decimal == ','
                : !points_only && census->fitting[READ_COMMA] > census->fitting[READ_POINT];
    column->reading = by_comma ? READ_COMMA : READ_POINT;
    if (points_only && (uint64_t)census->fitting[READ_POINT] * 2 < census->filled &&
        verdict_all_fit(verdict, READ_COMMA)) {
        verdict_note(verdict, census_misfit(READ_POINT),
                     "is read as text; say --types '%s=double' if that is a decimal comma",
                     column->name);
        return true;
    }
    if (!verdict_all_fit(verdict, column->reading))
        return verdict_on_strays(
            verdict, points_only ? census->fitting[READ_POINT] : census->numbers, "a number");
    if (!decimal && verdict_all_fit(verdict, READ_POINT) && verdict_all_fit(verdict, READ_COMMA) &&
        (census_has(census, TRAIT_DOUBTFUL_POINT) || census_has(census, TRAIT_DOUBTFUL_COMMA)) &&
        !settle_doubt(verdict))
        return false;
    column->type = COLUMN_DOUBLE;
    note_spelling(verdict);
    return true;
}
