#include "jobs/forecast/input/periods.h"

#include <math.h>

#include "base/names.h"
#include "table/date.h"

enum { HOUR = 3600 };

static const char *const period_names[] = {"", "hour", "day", "week", "month", "quarter", "year"};
static const char *const aggregate_names[] = {"", "sum", "mean", "count", "last"};

enum period periods_find(const char *name)
{
    return name ? (enum period)names_find(period_names, PERIOD_YEAR + 1, name) : PERIOD_NONE;
}

enum aggregate periods_find_aggregate(const char *name, const char *period)
{
    if (!name)
        return period ? AGGREGATE_SUM : AGGREGATE_NONE;
    return (enum aggregate)names_find(aggregate_names, AGGREGATE_LAST + 1, name);
}

const char *periods_name(enum period period)
{
    return period_names[period];
}

const char *periods_aggregate_name(enum aggregate aggregate)
{
    return aggregate_names[aggregate];
}

struct calendar periods_calendar(enum period period)
{
    static const struct calendar calendars[] = {
        [PERIOD_HOUR] = {UNIT_SECOND, .step = HOUR},   [PERIOD_DAY] = {UNIT_DAY, .step = 1},
        [PERIOD_WEEK] = {UNIT_DAY, .step = 7},         [PERIOD_MONTH] = {UNIT_MONTH, 1, .step = 1},
        [PERIOD_QUARTER] = {UNIT_MONTH, 1, .step = 3}, [PERIOD_YEAR] = {UNIT_MONTH, 1, .step = 12},
    };
    return calendars[period];
}

double periods_start(enum period period, enum axis axis, double date)
{
    if (period == PERIOD_NONE || !isfinite(date))
        return date;
    if (period == PERIOD_HOUR)
        return floor(date / HOUR) * HOUR;
    const int64_t day = (int64_t)floor(axis == AXIS_TIME ? date / DATE_DAY_SECONDS : date);
    if (period <= PERIOD_WEEK)
        return (double)(period == PERIOD_WEEK ? day - date_weekday(day) : day);
    const struct date parts = date_from_days(day);
    const int months = (int)periods_calendar(period).step;
    return (double)date_to_days(
        (struct date){parts.year, (parts.month - 1) / months * months + 1, 1});
}

static void move_to_starts(struct points *points, enum period period)
{
    for (size_t i = 0; i < points_count(points); i++) {
        struct point *point = points_at(points, i);
        const double start = periods_start(period, points->axis, point_date(point, true));
        point->offset = period == PERIOD_HOUR ? point->offset : 0;
        point->date = start - point->offset;
    }
    if (period != PERIOD_HOUR) {
        points->axis = AXIS_DATE;
        points->has_offsets = false;
    }
    points_sort(points);
}

/* Of the numbers that are not missing. The sum is compensated, so that cents add up to cents. */
struct total {
    double sum, lost, last;
    size_t count;
};

static void add(struct total *total, double number)
{
    if (isnan(number))
        return;
    const double sum = total->sum + number;
    if (isfinite(sum))
        total->lost += fabs(total->sum) >= fabs(number) ? total->sum - sum + number
                                                        : number - sum + total->sum;
    total->sum = sum;
    total->last = number;
    total->count++;
}

static double result_of(const struct total *total, enum aggregate aggregate)
{
    if (total->count == 0)
        return value_na();
    const double sum = total->sum + total->lost;
    return aggregate == AGGREGATE_SUM     ? sum
           : aggregate == AGGREGATE_MEAN  ? sum / (double)total->count
           : aggregate == AGGREGATE_COUNT ? (double)total->count
                                          : total->last;
}

size_t periods_aggregate(struct points *points, enum period period, enum aggregate aggregate)
{
    if (period != PERIOD_NONE)
        move_to_starts(points, period);
    const size_t count = points_count(points);
    size_t kept = 0;
    size_t left_out = 0;
    for (size_t from = 0, to; from < count; from = to) {
        struct point first = *points_at(points, from);
        struct total values = {0};
        for (to = from; to == from || (to < count && points_at(points, to)->date == first.date);
             to++)
            add(&values, points_at(points, to)->value);
        left_out += values.count > 0 ? to - from - values.count : 0;
        for (size_t i = 0; i < points->regressor_count; i++) {
            struct total regressor = {0};
            for (size_t row = from; row < to; row++)
                add(&regressor, points_at(points, row)->regressors[i]);
            points_at(points, kept)->regressors[i] = result_of(&regressor, AGGREGATE_MEAN);
        }
        first.value = result_of(&values, aggregate);
        *points_at(points, kept++) = first;
    }
    points_keep(points, kept);
    return left_out;
}
