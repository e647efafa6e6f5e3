#include "jobs/forecast/input/future.h"

#include <math.h>

#include "base/log.h"
#include "base/names.h"
#include "table/table.h"

static bool match_columns(struct future *future, const struct future_source *source,
                          const struct table_columns *own, struct error *error)
{
    const struct table_columns *series = source->columns;
    const char *path = source->options.path;
    for (size_t i = 0; i < series->label_count; i++) {
        const char *name = series->names[series->labels[i]];
        if (names_find(own->names, own->count, name) >= 0)
            buffer_add(&future->keys, &i, sizeof i);
        else
            log_note("%s has no column %s, so its rows serve every %s", path, name, name);
    }
    future->ordered = series->order != TABLE_NO_COLUMN;
    if (!future->ordered)
        return own->order == TABLE_NO_COLUMN ||
               error_set(error, "--future: %s has dates, but the series have none", path);
    const enum column_type type = series->types[series->order];
    const enum column_type own_type = own->types[own->order];
    const bool by_days = source->period > PERIOD_HOUR && own_type != COLUMN_DOUBLE;
    return own_type == type || by_days ||
           error_set(error, "--future: column %s of %s must hold %s, as that of the series does",
                     own->names[own->order], path,
                     type == COLUMN_DATE   ? "dates"
                     : type == COLUMN_TIME ? "times"
                                           : "numbers");
}

static struct hash key_of(const struct future *future, struct bytes labels, bool all)
{
    struct hash key = {0};
    struct cursor wanted = cursor_on(buffer_bytes(&future->keys));
    struct cursor values = cursor_on(labels);
    struct value label;
    for (size_t i = 0; wanted.left > 0 && value_read(&values, &label); i++) {
        if (!all && memcmp(wanted.at, &i, sizeof i) != 0)
            continue;
        cursor_take(&wanted, sizeof i);
        const struct hash part = hash_bytes(label.whole, 0);
        key = hash_mix(key, part.low, part.high);
    }
    return key;
}

static bool read_groups(struct future *future, const struct future_source *source,
                        struct table *table, struct error *error)
{
    struct table_task task;
    int more;
    while ((more = table_next(table, &task, error)) > 0) {
        const struct bytes labels =
            points_load(&future->points, table_columns(table), task.fields, source->zone);
        if (source->aggregate != AGGREGATE_NONE)
            periods_aggregate(&future->points, source->period, source->aggregate);
        uint32_t *number = hash_map_at(&future->groups, key_of(future, labels, true));
        if (!number)
            return error_memory(error);
        put_word(&future->starts, future->saved.size);
        *number = (uint32_t)(future->starts.size / sizeof(uint64_t));
        points_save(&future->points, &future->saved);
    }
    return more == 0 && (!(future->keys.failed || future->starts.failed || future->saved.failed) ||
                         error_memory(error));
}

bool future_read(struct future *future, const struct future_source *source, struct error *error)
{
    struct table_options options = source->options;
    const struct table_columns *series = source->columns;
    options.order = series->order == TABLE_NO_COLUMN ? NULL : series->names[series->order];
    options.value = options.skip = NULL;
    options.valueless = options.partial = true;
    future->contested = NAN;
    struct table *table = table_open(&options, error);
    const bool ok = table && match_columns(future, source, table_columns(table), error) &&
                    read_groups(future, source, table, error);
    table_close(table);
    return ok;
}

static bool find_group(struct future *future, struct bytes labels)
{
    const uint32_t number = hash_map_get(&future->groups, key_of(future, labels, false));
    if (number == 0)
        return false;
    struct cursor saved = cursor_on(buffer_bytes(&future->saved));
    cursor_take(&saved, ((const uint64_t *)future->starts.data)[number - 1]);
    points_restore(&future->points, &saved);
    return true;
}

/* Where the series has a row of that date already, the file's regressors replace the row's. Returns
 * the first date that was taken. */
static double merge(struct future *future, struct calendar calendar, bool local,
                    struct points *points, size_t observed)
{
    const size_t count = points_count(points);
    const double last = points_at(points, observed - 1)->date;
    const double clock = point_date(points_at(points, observed - 1), local);
    const struct dates anchor = {points->axis, &clock, 1};
    double first = INFINITY;
    size_t row = observed;
    for (size_t i = 0; i < points_count(&future->points); i++) {
        struct point *point = points_at(&future->points, i);
        point->date += future->ordered ? 0 : last;
        if (!(point->date > last) ||
            (calendar_has_closures(calendar) &&
             isnan(calendar_position(calendar, &anchor, point_date(point, local)))))
            continue;
        if (i > 0 && point->date == points_at(&future->points, i - 1)->date) {
            if (memcmp(point, points_at(&future->points, i - 1), points_size(points)) != 0)
                future->contested = point_date(point, true);
            continue;
        }
        first = fmin(first, point->date);
        while (row < count && points_at(points, row)->date < point->date)
            row++;
        if (row == count || points_at(points, row)->date != point->date) {
            buffer_add(&points->cells, point, points_size(points));
            continue;
        }
        for (size_t j = 0; j < points->regressor_count; j++)
            if (!isnan(point->regressors[j]))
                points_at(points, row)->regressors[j] = point->regressors[j];
        row++;
    }
    points->cells.failed |= future->points.cells.failed;
    points_sort(points);
    return first;
}

size_t future_add(struct future *future, struct bytes labels, struct calendar calendar, bool local,
                  struct points *points)
{
    size_t past = points_observed(points);
    size_t count = points_count(points);
    while (count > past && !isfinite(points_at(points, count - 1)->date))
        points_keep(points, --count);
    if (past == 0)
        return 0;
    const double first =
        find_group(future, labels) ? merge(future, calendar, local, points, past) : INFINITY;
    while (isfinite(first) && past < points_count(points) && points_at(points, past)->date < first)
        past++;
    return points_count(points) > past ? points_count(points) - past : 0;
}

bool future_check(const struct future *future, const char *path, struct error *error)
{
    if (!path || isnan(future->contested))
        return true;
    struct buffer date = {0};
    task_spell_date(&date, future->points.axis, future->contested);
    error_set(error,
              "--future: %s has rows for %s that differ; keep one, tell series apart with the "
              "columns of --by, or take their mean with --aggregate",
              path, buffer_text(&date));
    buffer_free(&date);
    return false;
}

void future_free(struct future *future)
{
    buffer_free(&future->keys);
    hash_map_free(&future->groups);
    buffer_free(&future->starts);
    buffer_free(&future->saved);
    buffer_free(&future->points.cells);
}
