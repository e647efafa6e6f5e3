#include "jobs/forecast/input/series_list.h"

#include <math.h>
#include <stdio.h>

#include "base/log.h"
#include "base/units.h"
#include "jobs/forecast/input/zeros.h"

/* A series that is ready to be a task. Its points are the list's. `entries` holds each one's
 * identity, own calendar, labels and saved points. */
struct shaped {
    struct hash identity;
    struct bytes labels;
    struct calendar calendar;
    bool local, sure;
    bool too_new; /* all its values were in the unfinished period */
    size_t future;
};

static bool name_columns(struct series_list *list, const struct table_columns *columns,
                         struct error *error)
{
    if (columns->regressor_count > MOST_REGRESSORS)
        return error_set(error, "--xreg takes at most %d columns", MOST_REGRESSORS);
    list->names[0] = columns->order == TABLE_NO_COLUMN ? NULL : columns->names[columns->order];
    list->names[1] = columns->value == TABLE_NO_COLUMN ? "count" : columns->names[columns->value];
    for (size_t i = 0; i < columns->regressor_count; i++)
        list->names[2 + i] = columns->names[columns->regressors[i]];
    return true;
}

static bool check_order(const struct series_list *list, const struct table_columns *columns,
                        const char *path, struct error *error)
{
    const struct shaping *shaping = &list->shaping;
    if (!list->names[0])
        return (shaping->aggregate == AGGREGATE_NONE && !shaping->zeros) ||
               error_set(error, "%s needs dates; say with --order which column of %s has them",
                         shaping->period  ? "--every"
                         : shaping->zeros ? "--missing zero"
                                          : "--aggregate",
                         path);
    const enum column_type type = columns->types[columns->order];
    if (shaping->period != PERIOD_NONE && type == COLUMN_DOUBLE)
        return error_set(error,
                         "--every needs dates, but column %s of %s holds numbers; say "
                         "--date-format, or --aggregate alone to add up rows with the same number",
                         list->names[0], path);
    return shaping->period != PERIOD_HOUR || type == COLUMN_TIME ||
           error_set(error, "--every hour needs times of day, but column %s of %s holds dates",
                     list->names[0], path);
}

static void add_series(struct series_list *list, const struct table_columns *columns,
                       const struct table_task *task)
{
    const struct shaping *shaping = &list->shaping;
    struct points *points = &list->points;
    const struct bytes labels = points_load(points, columns, task->fields, list->zone);
    for (size_t i = 0; columns->value == TABLE_NO_COLUMN && i < points_count(points); i++)
        points_at(points, i)->value = 1;
    if (shaping->period != PERIOD_NONE)
        ending_add(&list->ending, points, shaping->period);
    if (shaping->aggregate != AGGREGATE_NONE)
        list->left_out += periods_aggregate(points, shaping->period, shaping->aggregate);
    list->has_offsets |= points->has_offsets;
    const size_t observed = points_observed(points);
    if (observed > 0 && points_at(points, observed - 1)->date > list->end) {
        list->end = points_at(points, observed - 1)->date;
        list->end_offset = points_at(points, observed - 1)->offset;
    }
    const struct own_calendar own =
        list->names[0] ? calendars_add(&list->calendars, points) : (struct own_calendar){0};
    put_hash(&list->entries, task->identity);
    buffer_add(&list->entries, &own, sizeof own);
    put_counted(&list->entries, labels);
    points_save(points, &list->entries);
}

static void note_late_start(const struct series_list *list, double day, const char *path)
{
    const struct shaping *shaping = &list->shaping;
    if (isnan(day) ||
        (shaping->aggregate != AGGREGATE_SUM && shaping->aggregate != AGGREGATE_COUNT))
        return;
    struct buffer text = {0};
    task_spell_date(&text, AXIS_DATE, day);
    log_note("%s starts at %s, so the total of its first %s may be too low; it is kept", path,
             buffer_text(&text), periods_name(shaping->period));
    buffer_free(&text);
}

static void leave_out_unfinished(struct series_list *list, const struct file_ends *ends,
                                 const char *path)
{
    const enum period period = list->shaping.period;
    list->unfinished = ends->unfinished;
    if (isnan(list->unfinished))
        return;
    list->end = list->unfinished - list->end_offset - 1;
    struct buffer text = {0};
    task_spell_date(&text, list->ending.axis, ends->last);
    buffer_printf(&text, ", so the unfinished %s from ", periods_name(period));
    task_spell_date(&text, list->points.axis, list->unfinished);
    log_note("%s ends at %s is left out, and is the first to be forecast", path,
             buffer_text(&text));
    buffer_free(&text);
}

/* Its regressors stay, as the first of the future. */
static void drop_unfinished(struct points *points, double start)
{
    size_t kept = 0;
    for (size_t i = 0; i < points_count(points); i++) {
        struct point *point = points_at(points, i);
        const bool late = point_date(point, true) >= start;
        point->value = late ? value_na() : point->value;
        if (!late || points->regressor_count > 0 || (i == 0 && kept == 0))
            memmove(points_at(points, kept++), point, points_size(points));
    }
    points_keep(points, kept);
}

static struct shaped shape(struct series_list *list, struct cursor *entries)
{
    struct points *points = &list->points;
    struct own_calendar own;
    struct shaped shaped = {cursor_hash(entries), .calendar = {UNIT_NUMBER, .step = 1}};
    cursor_copy(entries, &own, sizeof own);
    shaped.labels = cursor_counted(entries);
    shaped.sure = own.guess.sure;
    points_restore(points, entries);
    if (list->names[0])
        shaped.calendar = calendars_choose(&list->calendars, points, &own, &shaped.local);
    if (!isnan(list->unfinished) && points_observed(points) > 0) {
        drop_unfinished(points, list->unfinished);
        shaped.too_new = points_observed(points) == 0;
    }
    if (list->shaping.zeros)
        zeros_fill(points,
                   &(struct zeros){shaped.calendar, shaped.local,
                                   list->end + (shaped.local ? list->end_offset : 0), list->zone},
                   &list->room);
    if (points->regressor_count > 0)
        shaped.future =
            future_add(&list->future, shaped.labels, shaped.calendar, shaped.local, points);
    return shaped;
}

/* The number that this share of those in the buffer do not exceed; NaN if there are none. */
static double quantile(struct buffer *numbers, double share)
{
    const size_t count = numbers->size / sizeof(double);
    if (count == 0)
        return NAN;
    calendar_sort((double *)numbers->data, count);
    return ((const double *)numbers->data)[(size_t)(share * (double)count)];
}

static void describe_usual(struct series_list *list, struct calendar calendar)
{
    struct buffer words = {0};
    calendar_describe(calendar, &words);
    snprintf(list->usual, sizeof list->usual, "%s", buffer_text(&words));
    list->frequency = calendar_frequency(calendar);
    list->numbered = calendar.unit == UNIT_NUMBER;
    buffer_free(&words);
}

/* Series that count their own steps from 1 do not end at different times, but differ in length. */
static bool has_comparable_end(const struct points *points)
{
    return points->axis != AXIS_NUMBER || points_at(points, 0)->date >= 1000;
}

static bool survey(struct series_list *list)
{
    const struct poll *poll = &list->calendars.poll;
    const struct calendar usual =
        poll->count > 0 ? poll_winner(poll) : (struct calendar){UNIT_NUMBER, .step = 1};
    describe_usual(list, usual);
    struct buffer ends = {0};
    struct buffer futures = {0};
    int sure_frequency = 0;
    for (struct cursor entries = cursor_on(buffer_bytes(&list->entries)); entries.left > 0;) {
        const struct shaped shaped = shape(list, &entries);
        const struct points *points = &list->points;
        if (shaped.sure) {
            const int own = calendar_frequency(shaped.calendar);
            list->mixed |= sure_frequency > 0 && own != sure_frequency;
            if (sure_frequency == 0 && shaped.calendar.unit == usual.unit &&
                shaped.calendar.step == usual.step &&
                (shaped.calendar.slots.size > 0 || list->calendars.sparse))
                describe_usual(list, shaped.calendar);
            sure_frequency = own;
        }
        list->too_new += shaped.too_new;
        if (shaped.future > 0)
            put_double(&futures, (double)shaped.future);
        const size_t past = points_count(points) - shaped.future;
        if (past > 0 && has_comparable_end(points) && isfinite(points_at(points, past - 1)->date))
            put_double(&ends, points_at(points, past - 1)->date);
    }
    list->usual_end = quantile(&ends, 0.75);
    list->future_steps = futures.size > 0 ? (size_t)quantile(&futures, 0.5) : 0;
    const bool whole = !ends.failed && !futures.failed;
    buffer_free(&ends);
    buffer_free(&futures);
    return whole;
}

static bool is_whole(const struct series_list *list)
{
    return !(list->entries.failed || list->room.failed || list->ending.latest.dates.failed) &&
           calendars_are_whole(&list->calendars);
}

static bool settle(struct series_list *list, const char *path, struct error *error)
{
    struct calendars *calendars = &list->calendars;
    if (calendars->advice && !calendars->uncoded && calendars->uneven)
        return error_set(error,
                         "--order: column %s looks like dates written as numbers, which would "
                         "leave a gap at each new year; %s",
                         list->names[0], calendars->advice);
    calendars_settle(calendars, list->points.axis);
    if (list->shaping.zeros && calendars->poll.count > 0 &&
        !zeros_check(poll_winner(&calendars->poll), &calendars->dates, path, error))
        return false;
    if (list->left_out > 0)
        log_note("%s: --aggregate %s leaves out %s empty value%s of %s", path,
                 periods_aggregate_name(list->shaping.aggregate), units_count(list->left_out).text,
                 list->left_out == 1 ? "" : "s", list->names[1]);
    if (list->shaping.period != PERIOD_NONE) {
        const struct file_ends ends = ending_find(&list->ending, list->shaping.period);
        note_late_start(list, ends.late_start, path);
        leave_out_unfinished(list, &ends, path);
    }
    if (!is_whole(list) || !survey(list))
        return error_memory(error);
    if (list->too_new > 0)
        log_note("warning: %s: %s series began only in the unfinished %s, which leaves no value to "
                 "forecast from",
                 path, units_count(list->too_new).text, periods_name(list->shaping.period));
    return future_check(&list->future, list->shaping.future_path, error);
}

bool series_list_read(struct series_list *list, struct table *table,
                      const struct table_options *options, const struct shaping *shaping,
                      const struct request *request, struct error *error)
{
    const struct table_columns *columns = table_columns(table);
    *list = (struct series_list){
        .shaping = *shaping,
        .zone = &request->zone,
        .calendars = {request_frequency(request), shaping->period,
                      shaping->zeros || shaping->period != PERIOD_NONE,
                      .zoned = request->zone.count > 0},
        .unfinished = NAN,
        .end = -INFINITY,
    };
    struct future_source source = {*options, columns, shaping->period, shaping->aggregate,
                                   list->zone};
    source.options.path = shaping->future_path;
    if (!name_columns(list, columns, error) || !check_order(list, columns, options->path, error) ||
        (shaping->future_path && !future_read(&list->future, &source, error)))
        return false;
    struct table_task task;
    int more;
    while ((more = table_next(table, &task, error)) > 0)
        add_series(list, columns, &task);
    return more == 0 && settle(list, options->path, error);
}

bool series_list_write(struct series_list *list, struct tasklist_writer *writer,
                       struct error *error)
{
    struct buffer fields = {0};
    for (struct cursor entries = cursor_on(buffer_bytes(&list->entries)); entries.left > 0;) {
        const struct shaped shaped = shape(list, &entries);
        fields.size = 0;
        buffer_add_bytes(&fields, shaped.labels);
        calendar_put(&fields, shaped.calendar);
        points_put_frame(&list->points, list->names, shaped.local, shaped.future, &fields);
        tasklist_add(writer, &(struct row){shaped.identity, buffer_bytes(&fields)});
    }
    const bool whole = !fields.failed && is_whole(list);
    buffer_free(&fields);
    return tasklist_end(writer, error) && (whole || error_memory(error));
}

void series_list_free(struct series_list *list)
{
    calendars_free(&list->calendars);
    date_set_free(&list->ending.latest);
    future_free(&list->future);
    buffer_free(&list->points.cells);
    buffer_free(&list->entries);
    buffer_free(&list->room);
}
