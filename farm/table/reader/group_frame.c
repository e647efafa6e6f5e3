#include "table/reader/group_frame.h"

#include <math.h>

#include "base/log.h"
#include "table/reader/excerpt.h"
#include "table/reader/groups.h"
#include "table/reader/source.h"
#include "table/sort.h"
#include "wire/value.h"

/* A row is known by the offset of its first cell; while the frame is written, of its next. */
struct group {
    struct sorter sorter;
    const struct schema *schema;
    struct bytes cells;
    struct sort_item *rows;
    size_t count;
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

static bool list_rows(struct group_frame *frame, const struct schema *schema, struct bytes packed)
{
    frame->rows.size = frame->first.size = 0;
    struct cursor cells = cursor_on(packed);
    do {
        const struct sort_item item = {.row = packed.size - cells.left};
        for (size_t i = 0; i < schema->count; i++) {
            const struct csv_cell cell = groups_next_cell(&cells);
            if (item.row == 0)
                buffer_add(&frame->first, &cell, sizeof cell);
        }
        buffer_add(&frame->rows, &item, sizeof item);
    } while (cells.left > 0);
    return !cells.bad;
}

static bool put_column(const struct group *group, size_t index, struct buffer *out)
{
    const struct schema *schema = group->schema;
    const struct column *column = &schema->columns[index];
    column_begin(column, group->count, out);
    for (struct sort_item *item = group->rows; item < group->rows + group->count; item++) {
        struct cursor cells = cells_from(group, item->row);
        double number;
        if (!column_put(column, groups_next_cell(&cells), out, &number))
            return false;
        item->row = group->cells.size - cells.left;
    }
    column_end(column, out);
    return true;
}

const struct csv_cell *group_frame_put(struct group_frame *frame, const struct schema *schema,
                                       struct bytes cells, struct buffer *out, struct error *error)
{
    bool sound = list_rows(frame, schema, cells);
    if (frame->rows.failed || frame->first.failed) {
        error_memory(error);
        return NULL;
    }
    const struct csv_cell *row = (const struct csv_cell *)frame->first.data;
    struct group group = {{schema->order_count, key_of},
                          schema,
                          cells,
                          (struct sort_item *)frame->rows.data,
                          frame->rows.size / sizeof(struct sort_item)};
    const size_t tie =
        schema->order_count > 0 ? sort_items(&group.sorter, group.rows, group.count) : 0;
    if (tie > 0 && !frame->ties_noted)
        note_tie(&group, group.rows[tie].row, row);
    frame->ties_noted |= tie > 0;
    for (size_t i = 0; i < schema->label_count; i++)
        value_put_text(out, row[schema->labels[i]].text);
    value_begin(out, VALUE_LIST, schema->count, true);
    for (size_t i = 0; sound && i < schema->count; i++)
        sound = put_column(&group, i, out);
    value_end_frame(out, schema->names, schema->count, group.count);
    buffer_clear(&frame->rows);
    return sound || source_changed(schema->columns[0].settings->path, error) ? row : NULL;
}

void group_frame_free(struct group_frame *frame)
{
    buffer_free(&frame->rows);
    buffer_free(&frame->first);
}
