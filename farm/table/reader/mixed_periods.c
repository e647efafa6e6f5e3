#include "table/reader/mixed_periods.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/names.h"
#include "base/units.h"
#include "table/reader/word.h"

enum { YEAR = 12 };

/* 0 if the cell is no year, half, quarter or month. */
static uint32_t months_of(struct csv_cell cell)
{
    const struct bytes word = word_trim(cell.text);
    struct datetime datetime;
    if (datetime_is_year(word))
        return YEAR;
    return datetime_read(word, &datetime) ? (uint32_t)datetime.months : 0;
}

void mixed_periods_begin(struct mixed_periods *periods, const struct schema *schema,
                         const char *value)
{
    const int found = value ? names_find(schema->names, schema->count, value) : NAME_ABSENT;
    *periods = (struct mixed_periods){
        .schema = schema,
        .column = schema->order_count > 0 ? schema->order[0] : TABLE_NO_COLUMN,
        .value = found < 0 ? TABLE_NO_COLUMN : (size_t)found,
        .cells = calloc(schema->count, sizeof *periods->cells),
    };
    periods->failed = !periods->cells;
}

static bool has_value(const struct mixed_periods *periods, const struct csv_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        const struct column *column = &periods->schema->columns[i];
        const struct bytes word = word_trim(row->cells[i].text);
        if ((periods->value == TABLE_NO_COLUMN ? i != periods->column && !column->label
                                               : i == periods->value) &&
            word.size > 0 && !word_is_na(word) && !settings_name_missing(column->settings, word))
            return true;
    }
    return false;
}

static uint32_t *finest_of(struct mixed_periods *periods, const struct csv_row *row)
{
    struct hash series;
    uint32_t *finest = schema_hash_labels(periods->schema, row->cells, &periods->identity, &series)
                           ? hash_map_at(&periods->finest, series)
                           : NULL;
    periods->failed |= !finest;
    return finest;
}

bool mixed_periods_watch(struct mixed_periods *periods, const struct csv_row *row)
{
    for (size_t i = 0; periods->column == TABLE_NO_COLUMN && i < row->count; i++)
        if (i != periods->value && !periods->schema->columns[i].label && months_of(row->cells[i]))
            periods->column = i;
    const uint32_t months =
        periods->column == TABLE_NO_COLUMN ? 0 : months_of(row->cells[periods->column]);
    uint32_t *finest = months > 0 ? finest_of(periods, row) : NULL;
    if (!finest) {
        periods->lengths = 0;
        return false;
    }
    periods->lengths |= 1U << months;
    /* A period with a value outranks any without. */
    const uint32_t rank = months + (has_value(periods, row) ? 0 : YEAR);
    *finest = *finest == 0 || rank < *finest ? rank : *finest;
    return true;
}

void mixed_periods_settle(struct mixed_periods *periods)
{
    periods->mixed = !periods->failed && (periods->lengths & (periods->lengths - 1)) != 0;
}

bool mixed_periods_keep(struct mixed_periods *periods, struct csv_row *row)
{
    if (!periods->mixed)
        return true;
    const struct csv_cell cell = row->cells[periods->column];
    const uint32_t months = months_of(cell);
    const uint32_t *finest = finest_of(periods, row);
    if (finest && *finest % YEAR != months % YEAR) {
        periods->left_out++;
        return false;
    }
    if (months == YEAR) {
        snprintf(periods->year, sizeof periods->year, "%.4s-01",
                 (const char *)word_trim(cell.text).data);
        memcpy(periods->cells, row->cells, row->count * sizeof cell);
        periods->cells[periods->column].text = bytes_of(periods->year);
        row->cells = periods->cells;
    }
    return true;
}

void mixed_periods_note(const struct mixed_periods *periods)
{
    if (periods->left_out == 0)
        return;
    const struct column *column = &periods->schema->columns[periods->column];
    log_note("%s: column %s mixes periods such as years, quarters and months; a series is read at "
             "its finest, which leaves out %s row%s",
             column->settings->path, column->name, units_count(periods->left_out).text,
             periods->left_out == 1 ? "" : "s");
}

void mixed_periods_free(struct mixed_periods *periods)
{
    identity_free(&periods->identity);
    hash_map_free(&periods->finest);
    free(periods->cells);
}
