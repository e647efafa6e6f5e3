#include "jobs/forecast/input/points.h"

#include <math.h>
#include <stdlib.h>

static struct value column_of(const struct value *frame, size_t index)
{
    struct cursor columns = cursor_on(frame->items);
    struct value column;
    for (size_t i = 0; i <= index; i++)
        value_read(&columns, &column);
    return column;
}

static double number_at(const struct value *column, size_t row)
{
    if (column->type == VALUE_DOUBLE)
        return value_double_at(column, row);
    return column->type == VALUE_LOGICAL && value_integer_at(column, row) != VALUE_NA_INTEGER
               ? value_integer_at(column, row)
               : value_na();
}

static void place_in_time(struct points *points, const struct value *order, const struct zone *zone)
{
    struct value offsets;
    const bool stated = value_attribute(order, VALUE_OFFSETS, &offsets);
    points->has_offsets = stated || zone->count > 0;
    double clock_before = NAN;
    for (size_t i = 0; points->has_offsets && i < points_count(points); i++) {
        struct point *point = points_at(points, i);
        const double offset = stated ? value_double_at(&offsets, i) : NAN;
        if (zone->count == 0 || !isfinite(point->date)) {
            point->offset = isnan(offset) ? 0 : offset;
        } else if (isnan(offset)) {
            point->offset = zone_offset_of_clock(zone, point->date, point->date == clock_before);
            clock_before = point->date;
            point->date -= point->offset;
        } else {
            point->offset = zone_offset(zone, point->date);
            points->foreign |= point->offset != offset;
        }
    }
    points_sort(points);
}

struct bytes points_load(struct points *points, const struct table_columns *columns,
                         struct bytes fields, const struct zone *zone)
{
    struct cursor cursor = cursor_on(fields);
    struct value frame;
    for (size_t i = 0; i <= columns->label_count; i++)
        value_read(&cursor, &frame);
    const bool ordered = columns->order != TABLE_NO_COLUMN;
    const struct value order = column_of(&frame, ordered ? columns->order : 0);
    const struct value values =
        columns->value == TABLE_NO_COLUMN ? (struct value){0} : column_of(&frame, columns->value);
    *points = (struct points){ordered ? task_axis_of(&order) : AXIS_NUMBER,
                              columns->regressor_count, .cells = points->cells};
    points_keep(points, 0);
    if (buffer_reserve(&points->cells, order.length * points_size(points)))
        points_keep(points, order.length);
    for (size_t row = 0; row < points_count(points); row++)
        *points_at(points, row) = (struct point){ordered ? number_at(&order, row) : (double)row + 1,
                                                 0, number_at(&values, row)};
    for (size_t i = 0; i < points->regressor_count; i++) {
        const struct value regressor = column_of(&frame, columns->regressors[i]);
        for (size_t row = 0; row < points_count(points); row++)
            points_at(points, row)->regressors[i] = number_at(&regressor, row);
    }
    if (points->axis == AXIS_TIME)
        place_in_time(points, &order, zone);
    return (struct bytes){fields.data, fields.size - frame.whole.size};
}

struct place {
    double date;
    size_t index;
};

static int compare(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    return a->date != b->date ? (a->date > b->date ? 1 : -1)
                              : (a->index > b->index) - (a->index < b->index);
}

void points_sort(struct points *points)
{
    const size_t count = points_count(points);
    size_t sorted = 1;
    while (sorted < count &&
           !(points_at(points, sorted)->date < points_at(points, sorted - 1)->date))
        sorted++;
    if (sorted >= count)
        return;
    struct place *places = calloc(count, sizeof *places);
    struct buffer cells = {.failed = !places};
    for (size_t i = 0; places && i < count; i++) {
        const double date = points_at(points, i)->date;
        places[i] = (struct place){isnan(date) ? INFINITY : date, i};
    }
    if (places)
        qsort(places, count, sizeof *places, compare);
    for (size_t i = 0; places && i < count; i++)
        buffer_add(&cells, points_at(points, places[i].index), points_size(points));
    free(places);
    buffer_free(&points->cells);
    points->cells = cells;
}

struct dates points_dates(const struct points *points, bool local, struct buffer *room)
{
    room->size = 0;
    if (!buffer_reserve(room, 2 * (points_count(points) + 1) * sizeof(double)))
        return (struct dates){0};
    double *at = (double *)room->data;
    size_t count = 0;
    for (size_t i = 0; i < points_count(points); i++) {
        const double date = point_date(points_at(points, i), local);
        if (isfinite(date) && (count == 0 || date > at[count - 1]))
            at[count++] = date;
    }
    return (struct dates){points->axis, at, count};
}

size_t points_observed(const struct points *points)
{
    size_t count = points_count(points);
    while (count > 0 && isnan(points_at(points, count - 1)->value))
        count--;
    return count;
}

void points_save(const struct points *points, struct buffer *into)
{
    buffer_add(into, points, offsetof(struct points, cells));
    put_counted(into, buffer_bytes(&points->cells));
    into->failed |= points->cells.failed;
}

void points_restore(struct points *points, struct cursor *saved)
{
    cursor_copy(saved, points, offsetof(struct points, cells));
    points->cells.size = 0;
    buffer_add_bytes(&points->cells, cursor_counted(saved));
}

/* `member` is the offset of a number in a point. */
static void put_column(const struct points *points, size_t member, bool attributes,
                       struct buffer *into)
{
    value_begin(into, VALUE_DOUBLE, points_count(points), attributes);
    for (size_t at = member; at < points->cells.size; at += points_size(points))
        buffer_add(into, points->cells.data + at, sizeof(double));
}

static void put_order(const struct points *points, bool local, struct buffer *into)
{
    put_column(points, offsetof(struct point, date), points->axis != AXIS_NUMBER, into);
    const size_t section = into->size;
    if (points->axis == AXIS_DATE)
        value_end_date(into);
    else if (points->axis == AXIS_TIME)
        value_end_time(into);
    if (local && points->has_offsets) {
        value_add_attribute(into, section, VALUE_OFFSETS);
        put_column(points, offsetof(struct point, offset), false, into);
    }
}

void points_put_frame(const struct points *points, const char *const *names, bool local,
                      size_t future, struct buffer *into)
{
    const size_t count = (names[0] ? 2 : 1) + points->regressor_count;
    value_begin(into, VALUE_LIST, count, true);
    if (names[0])
        put_order(points, local, into);
    put_column(points, offsetof(struct point, value), false, into);
    for (size_t i = 0; i < points->regressor_count; i++)
        put_column(points, offsetof(struct point, regressors) + i * sizeof(double), false, into);
    const size_t section = into->size;
    value_end_frame(into, names[0] ? names : names + 1, count, points_count(points));
    if (future > 0) {
        value_add_attribute(into, section, TASK_FUTURE);
        value_put_integer(into, (int32_t)future);
    }
    into->failed |= points->cells.failed;
}
