#include "table/reader/roles.h"

#include "table/reader/excerpt.h"

enum { NAMES_LISTED = 12 };

static bool holds_dates(const struct column_stats *stats)
{
    const uint32_t formatted = stats->fitting[READ_FORMAT];
    const uint32_t dates = formatted > stats->dates ? formatted : stats->dates;
    return (uint64_t)dates * 2 > stats->filled && (dates > stats->numbers || dates == formatted);
}

static bool holds_numbers(const struct column_stats *stats)
{
    return stats->numbers > 0 || stats->units > 0;
}

static bool holds_anything(const struct column_stats *stats)
{
    (void)stats;
    return true;
}

/* Refuses if several of the free columns suit, and leaves `index` alone if none does. */
static bool find_only(const struct schema *schema, const struct column_stats *censuses,
                      bool (*suits)(const struct column_stats *stats), const char *question,
                      size_t *index, struct error *error)
{
    struct buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < schema->count; i++) {
        if (!schema->columns[i].unused || !suits(&censuses[i]))
            continue;
        if (count <= NAMES_LISTED)
            buffer_printf(&names, "%s%s", count ? ", " : "",
                          count < NAMES_LISTED ? excerpt_of(bytes_of(schema->names[i])).text
                                               : "...");
        *index = i;
        count++;
    }
    if (count > 1)
        error_set(error, "%s: say %s: %s", schema->columns[0].settings->path, question,
                  buffer_text(&names));
    buffer_free(&names);
    return count <= 1;
}

static bool find_order(struct schema *schema, const struct column_stats *censuses, size_t *index,
                       struct error *error)
{
    if (schema->order_count > 1)
        return error_set(error, "--order takes one column in a forecast: of dates, or of numbers");
    *index = schema->order_count ? schema->order[0] : TABLE_NO_COLUMN;
    if (schema->order_count > 0)
        return !schema->columns[*index].label ||
               error_set(error, "column %s is in both --by and --order", schema->names[*index]);
    if (!find_only(schema, censuses, holds_dates, "with --order which column has the dates", index,
                   error))
        return false;
    if (*index != TABLE_NO_COLUMN) {
        schema->order[schema->order_count++] = *index;
        schema->columns[*index].orders = true;
        schema->columns[*index].unused = false;
    }
    return true;
}

static bool assign_regressors(struct schema *schema, struct table_columns *columns,
                              struct error *error)
{
    columns->regressors = schema->regressors;
    columns->regressor_count = schema->regressor_count;
    for (size_t i = 0; i < schema->regressor_count; i++) {
        struct column *column = &schema->columns[schema->regressors[i]];
        if (!column->unused)
            return error_set(error, "column %s is in both --xreg and --%s", column->name,
                             column->label    ? "by"
                             : column->orders ? "order"
                                              : "value");
        column->unused = false;
        column->measures = column->explains = true;
    }
    return true;
}

bool roles_assign(struct schema *schema, const struct column_stats *censuses,
                  const struct table_options *options, struct table_columns *columns,
                  struct error *error)
{
    static const char question[] = "with --value which column to forecast";
    const char *value_name = options->value;
    size_t *value = &columns->value;
    for (size_t i = 0; i < schema->count; i++)
        schema->columns[i].unused = !schema->columns[i].label && !schema->columns[i].orders;
    *value = TABLE_NO_COLUMN;
    if (value_name) {
        if (!schema_find(schema, value_name, "--value", value, error))
            return false;
        if (!schema->columns[*value].unused)
            return error_set(error, "column %s is in both --value and --%s", schema->names[*value],
                             schema->columns[*value].label ? "by" : "order");
        schema->columns[*value].unused = false;
    }
    if (!assign_regressors(schema, columns, error) ||
        !find_order(schema, censuses, &columns->order, error))
        return false;
    if (!value_name && options->valueless)
        return true;
    if ((!value_name && !find_only(schema, censuses, holds_numbers, question, value, error)) ||
        (*value == TABLE_NO_COLUMN &&
         !find_only(schema, censuses, holds_anything, question, value, error)))
        return false;
    if (*value == TABLE_NO_COLUMN)
        return error_set(error, "%s has no column of values to forecast",
                         schema->columns[0].settings->path);
    schema->columns[*value].unused = false;
    schema->columns[*value].measures = true;
    return true;
}

bool roles_check(struct schema *schema, const struct table_columns *columns, struct error *error)
{
    for (size_t i = 0; i < schema->count; i++) {
        const struct column *column = &schema->columns[i];
        if (column->measures && column->type != COLUMN_DOUBLE &&
            !(column->explains && column->type == COLUMN_LOGICAL))
            return error_set(error, "--types: column %s is %s, so it must be double", column->name,
                             column->explains ? "a regressor" : "to be forecast");
    }
    if (columns->order == TABLE_NO_COLUMN)
        return true;
    struct column *order = &schema->columns[columns->order];
    order->keeps_offsets = order->type == COLUMN_TIME;
    return (order->type != COLUMN_TEXT && order->type != COLUMN_LOGICAL) ||
           error_set(error,
                     "%s: column %s holds neither dates nor numbers, so it cannot be continued; "
                     "say --date-format, or leave --order out to take rows in the file's order",
                     order->settings->path, order->name);
}
