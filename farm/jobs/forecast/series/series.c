#include "jobs/forecast/series/series.h"

#include <math.h>

#include "table/cell.h"

enum { MOST_NAMED = 5 };

/* Without an order column, rows are numbered from 1. */
struct rows {
    bool ordered;
    struct value order;
    struct value values;
};

struct dates series_dates(const struct value *order, double *room)
{
    struct dates dates = {value_inherits(order, "Date")      ? AXIS_DATE
                          : value_inherits(order, "POSIXct") ? AXIS_TIME
                                                             : AXIS_NUMBER,
                          room, 0};
    for (size_t i = 0; i < order->length; i++) {
        const double date = value_double_at(order, i);
        if (isfinite(date) && (dates.count == 0 || date > room[dates.count - 1]))
            room[dates.count++] = date;
    }
    return dates;
}

static double *make_room(struct buffer *buffer, size_t count)
{
    buffer_clear(buffer);
    return buffer_reserve(buffer, (count + 1) * sizeof(double)) ? (double *)buffer->data : NULL;
}

static bool open_rows(struct series *series, struct bytes fields, struct rows *rows)
{
    struct value calendar = {0};
    struct value frame = {0};
    struct value names;
    struct cursor cursor = cursor_on(fields);
    while (cursor.left > 0) {
        calendar = frame;
        if (!value_read(&cursor, &frame))
            return false;
    }
    if (!calendar_read(&series->calendar, calendar.items) || frame.type != VALUE_LIST ||
        !value_attribute(&frame, "names", &names) || names.type != VALUE_TEXT)
        return false;
    rows->ordered = frame.length == 2;
    cursor = cursor_on(names.items);
    if (rows->ordered)
        buffer_add_bytes(&series->order_name, value_next_text(&cursor, NULL));
    cursor = cursor_on(frame.items);
    return (!rows->ordered || value_read(&cursor, &rows->order)) &&
           value_read(&cursor, &rows->values) && rows->values.type == VALUE_DOUBLE &&
           (!rows->ordered ||
            (rows->order.type == VALUE_DOUBLE && rows->order.length == rows->values.length));
}

static double date_at(const struct rows *rows, size_t row)
{
    return rows->ordered ? value_double_at(&rows->order, row) : (double)row + 1;
}

static void spell(const struct series *series, double date, struct buffer *into)
{
    static const enum cell_type types[] = {
        [AXIS_NUMBER] = CELL_DOUBLE, [AXIS_DATE] = CELL_DATE, [AXIS_TIME] = CELL_TIME};
    cell_spell(into, &(struct cell){types[series->dates.axis], .number = date});
}

/* Adds the `index`th date to a list that names only the first few. */
static void list_date(const struct series *series, double date, size_t index, struct buffer *into)
{
    if (index > 0 && index <= MOST_NAMED)
        buffer_add_text(into, index < MOST_NAMED ? ", " : " and more");
    if (index < MOST_NAMED)
        spell(series, date, into);
}

static bool check_rows(struct series *series, const struct rows *rows, struct buffer *why)
{
    const char *name = rows->ordered ? buffer_text(&series->order_name) : "row";
    size_t repeated = 0;
    for (size_t i = 0; i < rows->values.length; i++) {
        const double date = date_at(rows, i);
        const double value = value_double_at(&rows->values, i);
        if (!isfinite(date) && !isnan(value)) {
            why->size = 0;
            buffer_printf(why, "the row with the value %.15g has no %s", value, name);
            return false;
        }
        if (isinf(value) && repeated == 0) {
            buffer_printf(why, "the value is infinite at %s ", name);
            spell(series, date, why);
            return false;
        }
        if (i == 0 || date != date_at(rows, i - 1) || (i > 1 && date == date_at(rows, i - 2)))
            continue;
        if (repeated == 0)
            buffer_printf(why, "duplicate %s: ", name);
        list_date(series, date, repeated++, why);
    }
    if (repeated > 0)
        buffer_printf(why, "; keep one row for each, or tell series apart with --by%s",
                      series->calendar.unit == UNIT_SECOND
                          ? ". If the clocks went back, write times with their offset from UTC"
                          : "");
    return repeated == 0;
}

static bool check_regular(struct series *series, struct buffer *why)
{
    const struct dates *dates = &series->dates;
    size_t count = 0;
    for (size_t i = 0; (i = calendar_stray(series->calendar, dates, i)) < dates->count; i++) {
        if (count == 0)
            buffer_printf(why, "irregular %s: ", buffer_text(&series->order_name));
        list_date(series, dates->at[i], count++, why);
        if (count > MOST_NAMED)
            break;
    }
    if (count > 0) {
        buffer_add_text(why, "; the others are ");
        calendar_describe(series->calendar, why);
        if (dates->axis == AXIS_NUMBER && dates->at[0] > 10000)
            buffer_add_text(why, ". If these numbers stand for dates, write them as dates");
    }
    return count == 0;
}

static double steps_between(const struct series *series, double from, double to)
{
    return round(calendar_position(series->calendar, &series->dates, to) -
                 calendar_position(series->calendar, &series->dates, from));
}

static void describe_gaps(const struct series *series, double steps, struct buffer *into)
{
    const double *at = series->dates.at;
    size_t widest = 1;
    double most = 0;
    for (size_t i = 1; i < series->dates.count; i++) {
        const double width = steps_between(series, at[i - 1], at[i]);
        widest = width > most ? i : widest;
        most = fmax(most, width);
    }
    buffer_printf(into, "no row for %.15g of %.15g steps; the longest gap is between ",
                  steps - (double)series->dates.count, steps);
    spell(series, at[widest - 1], into);
    buffer_add_text(into, " and ");
    spell(series, at[widest], into);
}

static bool spread(struct series *series, const struct rows *rows, struct buffer *why)
{
    const struct dates *dates = &series->dates;
    const double steps = steps_between(series, dates->at[0], dates->at[dates->count - 1]) + 1;
    if (!(steps <= 10 * (double)dates->count + 1000)) { /* as a mistyped year makes it */
        buffer_add_text(why, "too sparse to forecast: ");
        describe_gaps(series, steps, why);
        return false;
    }
    if (steps > (double)dates->count)
        describe_gaps(series, steps, &series->warning);
    double *values = make_room(&series->value_room, series->length = (size_t)steps);
    if (!values)
        return false;
    for (size_t i = 0; i < series->length; i++)
        values[i] = NAN;
    for (size_t i = 0, next = 0; i < rows->values.length; i++) {
        const double date = date_at(rows, i);
        if (!isfinite(date))
            continue;
        if (series->length > dates->count)
            next = (size_t)steps_between(series, dates->at[0], date);
        values[next++] = value_double_at(&rows->values, i);
    }
    for (series->values = values; series->length > 0 && isnan(*series->values); series->values++)
        series->length--;
    return true;
}

/* If it fails and does not say why, memory ran out. */
static bool lay_out_rows(struct series *series, const struct request *request,
                         const struct rows *rows, struct buffer *why)
{
    double *room = make_room(&series->date_room, rows->values.length);
    if (!room)
        return false;
    series->dates = rows->ordered ? series_dates(&rows->order, room)
                                  : (struct dates){AXIS_NUMBER, room, rows->values.length};
    for (size_t i = 0; !rows->ordered && i < rows->values.length; i++)
        room[i] = date_at(rows, i);
    if (!check_rows(series, rows, why) ||
        (series->dates.count > 0 && !(check_regular(series, why) && spread(series, rows, why))))
        return false;
    const size_t kept = request->holdout ? request->horizon : 0;
    if (series->length == 0)
        buffer_add_text(why, "every value is missing");
    else if (series->length <= kept)
        buffer_printf(why, "--holdout %zu leaves nothing to fit: the series has %zu point%s", kept,
                      series->length, series->length == 1 ? "" : "s");
    else
        series->length -= kept;
    if (series->length == 1 && series->warning.size == 0) /* often a misspelt name */
        buffer_add_text(&series->warning, "only one value to fit, so the intervals mean nothing");
    return why->size == 0 && !why->failed;
}

bool series_lay_out(struct series *series, const struct request *request, struct bytes fields,
                    struct error *error)
{
    struct rows rows = {0};
    struct buffer why = {0};
    series->length = series->warning.size = series->order_name.size = 0;
    if (!open_rows(series, fields, &rows))
        return error_set(error, "the task is not a series");
    series->frequency =
        request->frequency ? request->frequency : calendar_frequency(series->calendar);
    const bool ok =
        lay_out_rows(series, request, &rows, &why) ||
        (why.size > 0 ? error_set(error, "%s", buffer_text(&why)) : error_memory(error));
    buffer_free(&why);
    return ok;
}
