#include "jobs/forecast/series/series.h"

#include <math.h>

enum { MOST_NAMED = 5 };

static double *make_room(struct buffer *buffer, size_t count)
{
    buffer_clear(buffer);
    return buffer_reserve(buffer, (count + 1) * sizeof(double)) ? (double *)buffer->data : NULL;
}

/* Adds the `index`th date to a list that names only the first few. */
static void list_date(enum axis axis, double date, size_t index, struct buffer *into)
{
    if (index > 0 && index <= MOST_NAMED)
        buffer_add_text(into, index < MOST_NAMED ? ", " : " and more");
    if (index < MOST_NAMED)
        task_spell_date(into, axis, date);
}

static bool check_values(const struct task_rows *rows, const struct request *request,
                         struct buffer *why)
{
    const struct bytes name = rows->ordered ? rows->order_name : bytes_of("row");
    for (size_t i = 0; i < rows->count; i++) {
        const double value = value_double_at(&rows->values, i);
        if (!isfinite(task_rows_date(rows, i)) && !isnan(value)) {
            buffer_printf(why, "the row with the value %.15g has no %.*s", value, BYTES_ARGS(name));
            return false;
        }
        size_t odd = 0;
        while (odd < request->regressor_count && !isinf(value_double_at(&rows->regressors[odd], i)))
            odd++;
        if (!isinf(value) && odd == request->regressor_count)
            continue;
        const struct bytes column =
            isinf(value) ? bytes_of("the value") : rows->regressor_names[odd];
        buffer_printf(why, "%.*s is infinite at %.*s ", BYTES_ARGS(column), BYTES_ARGS(name));
        task_spell_date(why, rows->axis, task_rows_clock(rows, i));
        return false;
    }
    return true;
}

static bool check_distinct(const struct task_rows *rows, struct buffer *why)
{
    size_t repeated = 0;
    for (size_t i = 1; i < rows->count; i++) {
        const double date = task_rows_clock(rows, i);
        if (date != task_rows_clock(rows, i - 1) || (i > 1 && date == task_rows_clock(rows, i - 2)))
            continue;
        if (repeated == 0)
            buffer_printf(why, "duplicate %.*s: ", BYTES_ARGS(rows->order_name));
        list_date(rows->axis, date, repeated++, why);
    }
    if (repeated > 0)
        buffer_printf(why, "; tell series apart with --by, or add rows up with %s--aggregate sum%s",
                      rows->axis == AXIS_NUMBER ? "" : "--every PERIOD or ",
                      rows->calendar.unit == UNIT_SECOND
                          ? ". If the clocks went back, name the zone with --tz, or write times "
                            "with their offset from UTC"
                          : "");
    return repeated == 0;
}

static bool check_regular(const struct series *series, struct buffer *why)
{
    const struct dates *dates = &series->dates;
    const struct calendar calendar = series->rows.calendar;
    size_t count = 0;
    for (size_t i = 0; (i = calendar_stray(calendar, dates, i)) < dates->count; i++) {
        if (count == 0)
            buffer_printf(why, "irregular %.*s: ", BYTES_ARGS(series->rows.order_name));
        list_date(dates->axis, dates->at[i], count++, why);
        if (count > MOST_NAMED)
            break;
    }
    if (count == 0)
        return true;
    buffer_add_text(why, "; the others are ");
    calendar_describe(calendar, why);
    if (dates->axis != AXIS_NUMBER)
        buffer_add_text(why, ". If the rows are transactions, add them up with --every PERIOD");
    else if (dates->at[0] > 10000)
        buffer_add_text(why, ". If these numbers stand for dates, write them as dates");
    return false;
}

static double steps_between(struct calendar calendar, const struct dates *dates, double from,
                            double to)
{
    return round(calendar_position(calendar, dates, to) - calendar_position(calendar, dates, from));
}

bool series_is_too_sparse(size_t dates, double steps)
{
    return !(steps <= 10 * (double)dates + 1000);
}

void series_describe_gaps(struct calendar calendar, const struct dates *dates, struct buffer *into)
{
    const double *at = dates->at;
    size_t widest = 1;
    double most = 0;
    double steps = 1;
    for (size_t i = 1; i < dates->count; i++) {
        const double width = steps_between(calendar, dates, at[i - 1], at[i]);
        widest = width > most ? i : widest;
        most = fmax(most, width);
        steps += width;
    }
    buffer_printf(into, "no row for %.15g of %.15g steps; the longest gap is between ",
                  steps - (double)dates->count, steps);
    task_spell_date(into, dates->axis, at[widest - 1]);
    buffer_add_text(into, " and ");
    task_spell_date(into, dates->axis, at[widest]);
}

static bool count_steps(struct series *series, struct buffer *why)
{
    const struct dates *dates = &series->dates;
    const struct calendar calendar = series->rows.calendar;
    const double steps =
        steps_between(calendar, dates, dates->at[0], dates->at[dates->count - 1]) + 1;
    if (series_is_too_sparse(dates->count, steps)) {
        buffer_add_text(why, "too sparse to forecast: ");
        series_describe_gaps(calendar, dates, why);
        if (dates->axis != AXIS_NUMBER)
            buffer_add_text(why, ". If the rows are transactions, add them up with --every PERIOD");
        return false;
    }
    if (steps > (double)dates->count) {
        series_describe_gaps(calendar, dates, series_warn(series));
        buffer_add_text(&series->warning, " (--missing zero makes them zeros)");
    }
    series->steps = (size_t)steps;
    return true;
}

/* The room holds the values, the times, and each regressor, all a horizon longer than the steps. */
static bool spread(struct series *series, const struct request *request)
{
    const struct task_rows *rows = &series->rows;
    const struct dates *dates = &series->dates;
    const size_t size = series->steps + request->horizon;
    const size_t cells = size * (2 + request->regressor_count);
    double *room = make_room(&series->value_room, cells);
    if (!room)
        return false;
    for (size_t i = 0; i < cells; i++)
        room[i] = NAN;
    for (size_t i = 0, step = 0; i < rows->count; i++) {
        const double date = task_rows_clock(rows, i);
        if (!isfinite(date))
            continue;
        if (series->steps > dates->count)
            step = (size_t)steps_between(rows->calendar, dates, dates->at[0], date);
        room[step] = value_double_at(&rows->values, i);
        room[size + step] = task_rows_date(rows, i);
        for (size_t j = 0; j < request->regressor_count; j++)
            room[(2 + j) * size + step] = value_double_at(&rows->regressors[j], i);
        step++;
        series->length = i < rows->count - rows->future ? step : series->length;
    }
    for (; series->length > 0 && isnan(*room); room++)
        series->length--, series->steps--;
    series->values = room;
    series->times = room + size;
    for (size_t j = 0; j < request->regressor_count; j++)
        series->regressors[j] = room + (2 + j) * size;
    return true;
}

static bool list_dates(struct series *series)
{
    const struct task_rows *rows = &series->rows;
    double *room = make_room(&series->date_room, rows->count);
    series->dates = (struct dates){rows->axis, room, 0};
    for (size_t i = 0; room && i < rows->count; i++)
        if (isfinite(task_rows_clock(rows, i)))
            room[series->dates.count++] = task_rows_clock(rows, i);
    return room != NULL;
}

/* If it fails and does not say why, memory ran out. */
static bool lay_out_rows(struct series *series, const struct request *request, struct buffer *why)
{
    if (!check_values(&series->rows, request, why) || !check_distinct(&series->rows, why) ||
        !list_dates(series) ||
        (series->dates.count > 0 &&
         !(check_regular(series, why) && count_steps(series, why) && spread(series, request))))
        return false;
    const size_t kept = request->holdout ? request->horizon : 0;
    if (series->length == 0)
        buffer_add_text(why, "every value is missing");
    else if (series->length <= kept)
        buffer_printf(why, "the series has %zu point%s, so --holdout %zu leaves nothing to fit",
                      series->length, series->length == 1 ? "" : "s", kept);
    else
        series->length -= kept;
    return why->size == 0 && !why->failed;
}

static void choose_seasons(struct series *series, const struct request *request)
{
    memcpy(series->seasons, request->seasons, sizeof series->seasons);
    series->season_count = request->season_count;
    if (series->season_count > 0)
        return;
    series->seasons[0] = calendar_frequency(series->rows.calendar);
    series->seasons[1] = calendar_week(series->rows.calendar);
    series->season_count = series->seasons[1] > 0 ? 2 : 1;
}

bool series_lay_out(struct series *series, const struct request *request, struct bytes fields,
                    struct error *error)
{
    struct buffer why = {0};
    series->length = series->warning.size = 0;
    if (!task_rows_open(&series->rows, fields, request->regressor_count))
        return error_set(error, "the task is not a series");
    choose_seasons(series, request);
    const bool ok =
        lay_out_rows(series, request, &why) ||
        (why.size > 0 ? error_set(error, "%s", buffer_text(&why)) : error_memory(error));
    buffer_free(&why);
    return ok;
}

double series_date(const struct series *series, const struct request *request, size_t step)
{
    const struct task_rows *rows = &series->rows;
    if (rows->axis == AXIS_TIME && step < series->steps && !isnan(series->times[step]))
        return series->times[step];
    const double date =
        calendar_after(rows->calendar, &series->dates, (double)step + 1 - (double)series->steps);
    if (rows->offsets.length == 0)
        return date;
    /* Without a zone, the last row's offset is all that is known of the future. */
    return date - (request->zone.count > 0
                       ? zone_offset_of_clock(&request->zone, date, false)
                       : value_double_at(&rows->offsets, series->dates.count - 1));
}

bool series_is_explained(const struct series *series, const struct request *request, size_t step)
{
    for (size_t i = 0; i < request->regressor_count; i++)
        if (isnan(series->regressors[i][step]))
            return false;
    return true;
}

struct buffer *series_warn(struct series *series)
{
    if (series->warning.size > 0)
        buffer_add_text(&series->warning, "; ");
    return &series->warning;
}

void series_free(struct series *series)
{
    buffer_free(&series->warning);
    buffer_free(&series->date_room);
    buffer_free(&series->value_room);
}
