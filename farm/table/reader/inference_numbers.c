#include "table/reader/inference.h"

static bool ask_for_decimal(const struct inference *inference, enum trait doubt)
{
    return inference_refuse(
        inference, doubt,
        "has a decimal mark or a mark of thousands, and no cell tells which; say "
        "--decimal . or --decimal ,");
}

/* Every cell fits both marks, and some differ by it, as 1.234 does. Other columns decide, and
 * else the custom of the separator, but only ever for a decimal mark. */
static bool settle_doubt(const struct inference *inference)
{
    const struct conventions *conventions = inference->conventions;
    const bool point = column_stats_has(inference->stats, TRAIT_DOUBTFUL_POINT);
    const bool comma = column_stats_has(inference->stats, TRAIT_DOUBTFUL_COMMA);
    const enum trait doubt = comma ? TRAIT_DOUBTFUL_COMMA : TRAIT_DOUBTFUL_POINT;
    const bool commas_apart = conventions->separator != ',';
    if (conventions->point && !(conventions->comma && commas_apart))
        inference->column->reading = READ_POINT;
    else if (conventions->comma && !conventions->point && (commas_apart || !point))
        inference->column->reading = READ_COMMA;
    else if (conventions->comma || (point && comma) || comma != (conventions->separator == ';'))
        return ask_for_decimal(inference, doubt);
    else if (comma) {
        inference->column->reading = READ_COMMA;
        inference_note(inference, doubt,
                       "is read with a decimal comma; say --decimal . if it marks thousands");
    }
    return true;
}

static void note_spelling(const struct inference *inference)
{
    const struct column *column = inference->column;
    const enum trait grouped =
        column->reading == READ_POINT ? TRAIT_GROUPED_IF_POINT : TRAIT_GROUPED_IF_COMMA;
    if (column->forced || column->settings->decimal)
        return;
    if (column_stats_has(inference->stats, grouped))
        inference_note(inference, grouped,
                       "is read as a number with its thousands marked; --decimal or --types "
                       "'%s=text' overrides",
                       column->name);
    else if (column->reading == READ_COMMA && inference->conventions->separator == ',' &&
             !inference_all_fit(inference, READ_POINT))
        inference_note(inference, column_stats_misfit(READ_POINT),
                       "is read as a number with a decimal comma; say --types '%s=text' to keep it",
                       column->name);
}

bool inference_on_numbers(const struct inference *inference)
{
    struct column *column = inference->column;
    const struct column_stats *stats = inference->stats;
    const char decimal = column->settings->decimal;
    if (column_stats_has(stats, TRAIT_CODE) && !column->forced) {
        if ((uint64_t)stats->numbers * 2 >= stats->filled)
            inference_note(inference, TRAIT_CODE,
                           "would lose digits as a number, so the column is text; say --types "
                           "'%s=double' for numbers",
                           column->name);
        return true;
    }
    /* Among commas as separators and decimal points, "1,2" is a list or a slip. */
    const bool points_only = !decimal && inference->conventions->separator == ',' &&
                             inference->conventions->point && !column->forced;
    const bool by_comma =
        decimal ? decimal == ','
                : !points_only && stats->fitting[READ_COMMA] > stats->fitting[READ_POINT];
    column->reading = by_comma ? READ_COMMA : READ_POINT;
    if (points_only && (uint64_t)stats->fitting[READ_POINT] * 2 < stats->filled &&
        inference_all_fit(inference, READ_COMMA)) {
        inference_note(inference, column_stats_misfit(READ_POINT),
                       "is read as text; say --types '%s=double' if that is a decimal comma",
                       column->name);
        return true;
    }
    if (!inference_all_fit(inference, column->reading))
        return inference_on_strays(
            inference, points_only ? stats->fitting[READ_POINT] : stats->numbers, "a number");
    if (!decimal && inference_all_fit(inference, READ_POINT) &&
        inference_all_fit(inference, READ_COMMA) &&
        (column_stats_has(stats, TRAIT_DOUBTFUL_POINT) ||
         column_stats_has(stats, TRAIT_DOUBTFUL_COMMA)) &&
        !settle_doubt(inference))
        return false;
    column->type = COLUMN_DOUBLE;
    note_spelling(inference);
    return true;
}
