#include "table/reader/group_frame.h"

#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "table/reader/excerpt.h"
#include "table/reader/groups.h"
#include "table/reader/source.h"
#include "table/reader/word.h"
#include "wire/value.h"

struct member {
    const uint8_t *at; /* its first cell; while the frame is written, its next */
    double key;        /* in the first --order column, unless that is text */
};

struct group {
    const struct schema *schema;
    const uint8_t *end;
    struct member *members;
    size_t count;
};

static struct cursor cells_of(const struct group *group, const struct member *member)
{
    return cursor_on((struct bytes){member->at, (size_t)(group->end - member->at)});
}

static struct csv_cell cell_of(const struct group *group, const struct member *member,
                               size_t column)
{
    struct cursor cells = cells_of(group, member);
    for (size_t i = 0; i < column; i++)
        groups_next_cell(&cells);
    return groups_next_cell(&cells);
}

static double key_of(const struct column *column, struct csv_cell cell)
{
    double key;
    return column->type != COLUMN_TEXT && column_number(column, cell, &key) ? key : NAN;
}

/* Missing values come last. */
static int compare_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

static int compare_bytes(struct bytes a, struct bytes b)
{
    const int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static struct bytes take_significant_digits(struct bytes *text)
{
    while (word_take(text, "0"))
        continue;
    struct bytes digits = {text->data, 0};
    while (digits.size < text->size && word_is_digit(text->data[digits.size]))
        digits.size++;
    *text = word_after(*text, digits.size);
    return digits;
}

/* A run of digits counts by its value, so that week 9 comes before week 10. */
static int compare_naturally(struct bytes a, struct bytes b)
{
    int order = 0;
    while (order == 0 && a.size > 0 && b.size > 0) {
        if (word_is_digit(a.data[0]) && word_is_digit(b.data[0])) {
            const struct bytes x = take_significant_digits(&a);
            const struct bytes y = take_significant_digits(&b);
            order = x.size == y.size ? compare_bytes(x, y) : x.size < y.size ? -1 : 1;
        } else {
            order = a.data[0] - b.data[0];
            a = word_after(a, 1);
            b = word_after(b, 1);
        }
    }
    return order ? order : (a.size > 0) - (b.size > 0);
}

static int compare_cells(const struct column *column, struct csv_cell a, struct csv_cell b)
{
    if (column->type != COLUMN_TEXT)
        return compare_numbers(key_of(column, a), key_of(column, b));
    if (column_is_missing(column, a) || column_is_missing(column, b))
        return column_is_missing(column, a) - column_is_missing(column, b);
    return column->forced ? compare_bytes(a.text, b.text) : compare_naturally(a.text, b.text);
}

static int compare_keys(const struct group *group, const struct member *a, const struct member *b)
{
    const struct schema *schema = group->schema;
    int order = 0;
    for (size_t i = 0; order == 0 && i < schema->order_count; i++) {
        const size_t index = schema->order[i];
        const struct column *column = &schema->columns[index];
        order = i == 0 && column->type != COLUMN_TEXT
                    ? compare_numbers(a->key, b->key)
                    : compare_cells(column, cell_of(group, a, index), cell_of(group, b, index));
    }
    return order;
}

/* Cells are packed in file order, so their addresses break ties. */
static int compare_members(const void *left, const void *right, void *group)
{
    const struct member *a = left;
    const struct member *b = right;
    const int order = compare_keys(group, a, b);
    return order ? order : (a->at > b->at) - (a->at < b->at);
}

static void note_tie(const struct group *group, const struct member *member,
                     const struct csv_cell *row)
{
    const struct schema *schema = group->schema;
    const struct column *column = &schema->columns[schema->order[0]];
    struct buffer labels = {0};
    schema_show_labels(schema, row, &labels);
    log_note("warning: %s: rows%s%s tie in --order at %s \"%s\"; ties keep the file's order",
             column->settings->path, schema->label_count ? " of " : "", buffer_text(&labels),
             column->name, excerpt_of(cell_of(group, member, schema->order[0]).text).text);
    buffer_free(&labels);
}

static void sort(struct group_frame *frame, struct group *group, const struct csv_cell *row)
{
    const struct member *members = group->members;
    size_t rising = 1;
    while (rising < group->count && compare_keys(group, &members[rising - 1], &members[rising]) < 0)
        rising++;
    if (rising == group->count)
        return;
    qsort_r(group->members, group->count, sizeof *members, compare_members, group);
    for (size_t i = 1; !frame->ties_noted && i < group->count; i++) {
        frame->ties_noted = compare_keys(group, &members[i - 1], &members[i]) == 0;
        if (frame->ties_noted)
            note_tie(group, &members[i], row);
    }
}

static bool list_members(struct group_frame *frame, const struct schema *schema,
                         struct bytes packed)
{
    frame->members.size = frame->first.size = 0;
    struct cursor cells = cursor_on(packed);
    do {
        struct member member = {cells.at, 0};
        for (size_t i = 0; i < schema->count; i++) {
            const struct csv_cell cell = groups_next_cell(&cells);
            if (member.at == packed.data)
                buffer_add(&frame->first, &cell, sizeof cell);
            if (schema->order_count > 0 && i == schema->order[0])
                member.key = key_of(&schema->columns[i], cell);
        }
        buffer_add(&frame->members, &member, sizeof member);
    } while (cells.left > 0);
    return !cells.bad;
}

static bool put_column(const struct group *group, size_t index, struct buffer *out)
{
    const struct schema *schema = group->schema;
    const struct column *column = &schema->columns[index];
    column_begin(column, group->count, out);
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        struct cursor cells = cells_of(group, member);
        double number;
        if (!column_put(column, groups_next_cell(&cells), out, &number))
            return false;
        member->at = cells.at;
    }
    column_end(column, out);
    return true;
}

const struct csv_cell *group_frame_put(struct group_frame *frame, const struct schema *schema,
                                       struct bytes cells, struct buffer *out, struct error *error)
{
    bool sound = list_members(frame, schema, cells);
    if (frame->members.failed || frame->first.failed) {
        error_memory(error);
        return NULL;
    }
    const struct csv_cell *row = (const struct csv_cell *)frame->first.data;
    struct group group = {schema, cells.data + cells.size, (struct member *)frame->members.data,
                          frame->members.size / sizeof(struct member)};
    if (schema->order_count > 0)
        sort(frame, &group, row);
    for (size_t i = 0; i < schema->label_count; i++)
        value_put_text(out, row[schema->labels[i]].text);
    value_begin(out, VALUE_LIST, schema->count, true);
    for (size_t i = 0; sound && i < schema->count; i++)
        sound = put_column(&group, i, out);
    value_end_frame(out, schema->names, schema->count, group.count);
    buffer_clear(&frame->members);
    return sound || source_changed(schema->columns[0].settings->path, error) ? row : NULL;
}

void group_frame_free(struct group_frame *frame)
{
    buffer_free(&frame->members);
    buffer_free(&frame->first);
}
