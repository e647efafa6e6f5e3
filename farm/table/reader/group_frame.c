#include "table/reader/group_frame.h"

#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "table/reader/excerpt.h"
#include "table/reader/groups.h"
#include "table/reader/source.h"
#include "table/sort.h"
#include "wire/value.h"

/* A row is known by the offset of its first cell. */
struct group {
    struct sorter sorter;
    const struct schema *schema;
    struct bytes cells;
    size_t count;
    const struct sort_item *sorted; /* NULL without --order */
};

static struct cursor cells_from(const struct group *group, size_t offset)
{
    return cursor_on((struct bytes){group->cells.data + offset, group->cells.size - offset});
}

static struct csv_cell cell_of(const struct group *group, size_t row, size_t column)
{
    struct cursor cells = cells_from(group, row);
    for (size_t i = 0; i < column; i++)
        groups_next_cell(&cells);
    return groups_next_cell(&cells);
}

static struct sort_key key_of(const struct sorter *sorter, size_t row, size_t position)
{
    const struct group *group = (const struct group *)sorter;
    const size_t index = group->schema->order[position];
    const struct column *column = &group->schema->columns[index];
    const struct csv_cell cell = cell_of(group, row, index);
    struct sort_key key = {SORT_NUMBER, .text = cell.text};
    if (column->type == COLUMN_TEXT)
        key.rule = column_is_missing(column, cell) ? SORT_MISSING
                   : column->forced                ? SORT_BYTES
                                                   : SORT_NATURAL;
    else if (!column_number(column, cell, &key.number))
        key.number = NAN;
    return key;
}

static void note_tie(const struct group *group, size_t tied, const struct csv_cell *row)
{
    const struct schema *schema = group->schema;
    const struct column *column = &schema->columns[schema->order[0]];
    struct buffer labels = {0};
    schema_show_labels(schema, row, &labels);
    log_note("warning: %s: rows%s%s tie in --order at %s \"%s\"; ties keep the file's order",
             column->settings->path, schema->label_count ? " of " : "", buffer_text(&labels),
             column->name, excerpt_of(cell_of(group, tied, schema->order[0]).text).text);
    buffer_free(&labels);
}

/* Counts the rows, keeps the first one's cells, and lists them all if they are to be sorted. */
static bool list_rows(struct group_frame *frame, struct group *group)
{
    const struct schema *schema = group->schema;
    frame->rows.size = frame->first.size = 0;
    struct cursor cells = cursor_on(group->cells);
    for (; group->count == 0 || cells.left > 0; group->count++) {
        const struct sort_item item = {.row = group->cells.size - cells.left};
        for (size_t i = 0; i < schema->count; i++) {
            const struct csv_cell cell = groups_next_cell(&cells);
            if (group->count == 0)
                buffer_add(&frame->first, &cell, sizeof cell);
        }
        if (schema->order_count > 0)
            buffer_add(&frame->rows, &item, sizeof item);
    }
    return !cells.bad;
}

static void sort_rows(struct group_frame *frame, struct group *group)
{
    struct sort_item *items = (struct sort_item *)frame->rows.data;
    const size_t tie = sort_items(&group->sorter, items, group->count);
    if (tie > 0 && !frame->ties_noted)
        note_tie(group, items[tie].row, (const struct csv_cell *)frame->first.data);
    frame->ties_noted |= tie > 0;
    group->sorted = items;
}

static bool fill_columns(const struct group *group, struct buffer *columns)
{
    const struct schema *schema = group->schema;
    struct cursor cells = cursor_on(group->cells);
    for (size_t row = 0; row < group->count; row++) {
        if (group->sorted)
            cells = cells_from(group, group->sorted[row].row);
        double number;
        for (size_t i = 0; i < schema->count; i++)
            if (!column_put(&schema->columns[i], groups_next_cell(&cells), &columns[i], &number))
                return false;
    }
    return true;
}

static bool has_offsets_to_keep(const struct schema *schema)
{
    return schema->order_count > 0 && schema->columns[schema->order[0]].keeps_offsets;
}

/* Adds them to the attribute section at `section`, unless no time has one. */
static void put_offsets(const struct group *group, size_t index, size_t section, struct buffer *out)
{
    const struct column *column = &group->schema->columns[index];
    size_t row = 0;
    while (row < group->count &&
           isnan(column_offset(column, cell_of(group, group->sorted[row].row, index))))
        row++;
    if (row == group->count)
        return;
    value_add_attribute(out, section, VALUE_OFFSETS);
    value_begin(out, VALUE_DOUBLE, group->count, false);
    for (row = 0; row < group->count; row++)
        put_double(out, column_offset(column, cell_of(group, group->sorted[row].row, index)));
}

const struct csv_cell *group_frame_put(struct group_frame *frame, const struct schema *schema,
                                       struct bytes cells, struct buffer *out, struct error *error)
{
    struct group group = {{schema->order_count, key_of}, schema, .cells = cells};
    const bool whole = list_rows(frame, &group);
    if (!frame->columns && (frame->columns = calloc(schema->count, sizeof *frame->columns)))
        frame->column_count = schema->count;
    if (frame->rows.failed || frame->first.failed || !frame->columns)
        return error_memory(error), NULL;
    if (schema->order_count > 0)
        sort_rows(frame, &group);
    if (!whole || !fill_columns(&group, frame->columns))
        return source_changed(schema->columns[0].settings->path, error), NULL;
    if (!has_offsets_to_keep(schema))
        buffer_clear(&frame->rows);

    const struct csv_cell *row = (const struct csv_cell *)frame->first.data;
    for (size_t i = 0; i < schema->label_count; i++)
        value_put_text(out, row[schema->labels[i]].text);
    value_begin(out, VALUE_LIST, schema->count, true);
    for (size_t i = 0; i < schema->count; i++) {
        column_begin(&schema->columns[i], group.count, out);
        buffer_move(out, &frame->columns[i]);
        const size_t section = out->size;
        column_end(&schema->columns[i], out);
        if (group.sorted && schema->columns[i].keeps_offsets)
            put_offsets(&group, i, section, out);
    }
    value_end_frame(out, schema->names, schema->count, group.count);
    return row;
}

void group_frame_free(struct group_frame *frame)
{
    buffer_free(&frame->rows);
    buffer_free(&frame->first);
    for (size_t i = 0; i < frame->column_count; i++)
        buffer_free(&frame->columns[i]);
    free(frame->columns);
}
