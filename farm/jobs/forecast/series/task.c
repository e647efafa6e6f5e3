#include "jobs/forecast/series/task.h"

#include "table/cell.h"

enum axis task_axis_of(const struct value *order)
{
    return value_inherits(order, "Date")      ? AXIS_DATE
           : value_inherits(order, "POSIXct") ? AXIS_TIME
                                              : AXIS_NUMBER;
}

static bool is_column(const struct value *column, size_t rows)
{
    return column->type == VALUE_DOUBLE && column->length == rows;
}

static bool open_columns(struct task_rows *rows, const struct value *frame, struct bytes names,
                         size_t regressor_count)
{
    struct cursor columns = cursor_on(frame->items);
    struct cursor labels = cursor_on(names);
    if (rows->ordered) {
        rows->order_name = value_next_text(&labels, NULL);
        value_read(&columns, &rows->order);
        rows->axis = task_axis_of(&rows->order);
    }
    value_next_text(&labels, NULL);
    value_read(&columns, &rows->values);
    rows->count = rows->values.length;
    bool sound = is_column(&rows->values, rows->count) &&
                 (!rows->ordered || is_column(&rows->order, rows->count));
    for (size_t i = 0; i < regressor_count; i++) {
        rows->regressor_names[i] = value_next_text(&labels, NULL);
        sound = sound && value_read(&columns, &rows->regressors[i]) &&
                is_column(&rows->regressors[i], rows->count);
    }
    return sound;
}

bool task_rows_open(struct task_rows *rows, struct bytes fields, size_t regressor_count)
{
    struct value calendar = {0};
    struct value frame = {0};
    struct value attribute;
    for (struct cursor cursor = cursor_on(fields); cursor.left > 0;) {
        calendar = frame;
        if (!value_read(&cursor, &frame))
            return false;
    }
    *rows = (struct task_rows){.ordered = frame.length == 2 + regressor_count};
    if (!calendar_read(&rows->calendar, calendar.items) || frame.type != VALUE_LIST ||
        !value_attribute(&frame, "names", &attribute) || attribute.type != VALUE_TEXT ||
        !open_columns(rows, &frame, attribute.items, regressor_count))
        return false;
    if (value_attribute(&rows->order, VALUE_OFFSETS, &attribute) &&
        is_column(&attribute, rows->count))
        rows->offsets = attribute;
    if (value_attribute(&frame, TASK_FUTURE, &attribute) && attribute.type == VALUE_INTEGER &&
        attribute.length == 1)
        rows->future = (size_t)value_integer_at(&attribute, 0);
    return rows->future <= rows->count;
}

double task_rows_date(const struct task_rows *rows, size_t row)
{
    return rows->ordered ? value_double_at(&rows->order, row) : (double)row + 1;
}

double task_rows_clock(const struct task_rows *rows, size_t row)
{
    const double date = task_rows_date(rows, row);
    return rows->offsets.length > 0 ? date + value_double_at(&rows->offsets, row) : date;
}

void task_spell_date(struct buffer *into, enum axis axis, double date)
{
    static const enum cell_type types[] = {
        [AXIS_NUMBER] = CELL_DOUBLE, [AXIS_DATE] = CELL_DATE, [AXIS_TIME] = CELL_TIME};
    cell_spell(into, &(struct cell){types[axis], .number = date});
}
