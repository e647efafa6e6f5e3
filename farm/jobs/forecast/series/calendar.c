#include "jobs/forecast/series/calendar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "table/date.h"

enum { HOUR = 3600, WEEK = 7 * DATE_DAY_SECONDS, SATURDAY = 5, A_MONDAY = 4 };

/* stats::arima allows no longer lag. */
enum { LONGEST_SEASON = 350 };

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void calendar_sort(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare);
}

static double last_of(const struct dates *dates)
{
    return dates->at[dates->count - 1];
}

/* Daylight saving moves a local time of day by an hour in UTC. */
static bool same_clock(double a, double b)
{
    const double drift = fabs(remainder(a - b, DATE_DAY_SECONDS));
    return drift < 1e-3 || fabs(drift - HOUR) < 1e-3;
}

/* The last time of day, unless that is the odd one out. */
static double clock_of(const struct dates *dates)
{
    const double *last = dates->at + dates->count - 1;
    if (dates->count > 2 && !same_clock(last[0], last[-1]) && same_clock(last[-1], last[-2]))
        last--;
    return *last - floor(*last / DATE_DAY_SECONDS) * DATE_DAY_SECONDS;
}

int64_t calendar_day(const struct dates *dates, double date)
{
    return llround(dates->axis == AXIS_TIME ? (date - clock_of(dates)) / DATE_DAY_SECONDS : date);
}

static double date_of_day(const struct dates *dates, int64_t day)
{
    return dates->axis == AXIS_TIME ? (double)day * DATE_DAY_SECONDS + clock_of(dates)
                                    : (double)day;
}

int64_t calendar_day_in_month(int pattern, int year, int month)
{
    const int length = date_month_length(year, month);
    const int wanted = pattern == FIRST_WEEKDAY ? 1 : pattern < length ? pattern : length;
    int64_t day = date_to_days((struct date){year, month, wanted});
    while (pattern > MONTH_END && date_weekday(day) >= SATURDAY)
        day += pattern == FIRST_WEEKDAY ? 1 : -1;
    return day;
}

static int open_days_before(int closed, int weekday)
{
    return __builtin_popcount(~(unsigned)closed & ((1U << weekday) - 1));
}

static double position_of_day(struct calendar calendar, int64_t day)
{
    if (calendar.unit == UNIT_MONTH) {
        const struct date date = date_from_days(day);
        return day == calendar_day_in_month(calendar.pattern, date.year, date.month)
                   ? (date.year * 12.0 + date.month - 1) / calendar.step
                   : NAN;
    }
    if (calendar.pattern == 0)
        return (double)day / calendar.step;
    const int weekday = date_weekday(day);
    const int64_t week = (day - weekday - A_MONDAY) / 7;
    return calendar.pattern >> weekday & 1 ? NAN
                                           : (double)(week * open_days_before(calendar.pattern, 7) +
                                                      open_days_before(calendar.pattern, weekday));
}

static int64_t day_at(struct calendar calendar, double position)
{
    const double units = round(position * calendar.step);
    if (calendar.unit == UNIT_MONTH) {
        const double year = floor(units / 12);
        return calendar_day_in_month(calendar.pattern, (int)year, (int)(units - 12 * year) + 1);
    }
    const int open = open_days_before(calendar.pattern, 7);
    if (open == 7)
        return (int64_t)units;
    const double week = floor(units / open);
    int weekday = 0;
    while (open_days_before(calendar.pattern, weekday + 1) <= units - week * open)
        weekday++;
    return (int64_t)week * 7 + A_MONDAY + weekday;
}

int64_t calendar_slot(double step, double time)
{
    return (int64_t)floor((time - A_MONDAY * DATE_DAY_SECONDS) / step);
}

static size_t slot_count(struct calendar calendar)
{
    return calendar.slots.size / sizeof(uint16_t);
}

static double slot_at(struct calendar calendar, size_t index)
{
    uint16_t slot;
    memcpy(&slot, calendar.slots.data + index * sizeof slot, sizeof slot);
    return slot;
}

static double position_of_slot(struct calendar calendar, double time)
{
    const double steps = (double)calendar_slot(calendar.step, time);
    const double week = floor(steps / (WEEK / calendar.step));
    const double slot = steps - week * (WEEK / calendar.step);
    size_t low = 0;
    for (size_t high = slot_count(calendar); high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(slot_at(calendar, middle) <= slot ? &low : &high) = middle;
    }
    return slot_at(calendar, low) == slot ? week * (double)slot_count(calendar) + (double)low : NAN;
}

/* The steps of the clock, open or not, from the start of position 0's week. */
static double steps_to_slot(struct calendar calendar, double position)
{
    const double count = (double)slot_count(calendar);
    const double week = floor(position / count);
    return week * (WEEK / calendar.step) + slot_at(calendar, (size_t)(position - week * count));
}

double calendar_position(struct calendar calendar, const struct dates *dates, double date)
{
    if (slot_count(calendar) > 0)
        return fmod(date - last_of(dates), calendar.step) == 0 ? position_of_slot(calendar, date)
                                                               : NAN;
    if (calendar.unit == UNIT_NUMBER || calendar.unit == UNIT_SECOND)
        return (date - last_of(dates)) / calendar.step;
    if (calendar.unit == UNIT_FRACTION) { /* the margin admits months with two decimals */
        const double position = round(date * calendar.step);
        return fabs(date * calendar.step - position) < 0.07 ? position : NAN;
    }
    return dates->axis != AXIS_TIME || same_clock(date, clock_of(dates))
               ? position_of_day(calendar, calendar_day(dates, date))
               : NAN;
}

double calendar_after(struct calendar calendar, const struct dates *dates, double steps)
{
    const double position = calendar_position(calendar, dates, last_of(dates)) + steps;
    if (calendar.unit == UNIT_FRACTION)
        return position / calendar.step;
    if (calendar.unit == UNIT_DAY || calendar.unit == UNIT_MONTH)
        return date_of_day(dates, day_at(calendar, position));
    if (slot_count(calendar) > 0 && isfinite(position))
        steps = steps_to_slot(calendar, position) - steps_to_slot(calendar, position - steps);
    const double date = last_of(dates) + steps * calendar.step;
    if (calendar.unit == UNIT_SECOND || date == round(date))
        return date;
    char text[32]; /* so that 0.2 is followed by 0.3 */
    snprintf(text, sizeof text, "%.15g", date);
    return strtod(text, NULL);
}

double calendar_steps(struct calendar calendar, double from, double to)
{
    /* Seconds since 1970 are held to a quarter of a microsecond. */
    const double margin = calendar.unit == UNIT_SECOND ? 1e-6 / calendar.step : 1e-6;
    const double steps = round(to - from);
    return fabs(to - from - steps) <= margin ? steps : NAN;
}

/* Also gives the position of the first such date, or else of the first that the pattern allows. */
static size_t count_neighbours(struct calendar calendar, const struct dates *dates, size_t most,
                               double *anchor)
{
    size_t count = 0;
    double before = *anchor = NAN;
    for (size_t i = 0; i < dates->count && count < most; i++) {
        const double position = calendar_position(calendar, dates, dates->at[i]);
        const bool follows = calendar_steps(calendar, before, position) == 1;
        if (isnan(*anchor) || (follows && count == 0))
            *anchor = position;
        count += follows;
        before = position;
    }
    return count;
}

size_t calendar_neighbours(struct calendar calendar, const struct dates *dates)
{
    double anchor;
    return count_neighbours(calendar, dates, SIZE_MAX, &anchor);
}

size_t calendar_stray(struct calendar calendar, const struct dates *dates, size_t from)
{
    double anchor;
    count_neighbours(calendar, dates, 1, &anchor);
    double before = from > 0 ? calendar_position(calendar, dates, dates->at[from - 1]) : NAN;
    for (; from < dates->count; from++) {
        const double position = calendar_position(calendar, dates, dates->at[from]);
        if (isnan(calendar_steps(calendar, anchor, position)) ||
            calendar_steps(calendar, before, position) == 0)
            break;
        before = position;
    }
    return from;
}

static int points_in(double season, double step)
{
    return fmod(season, step) == 0 && season / step <= LONGEST_SEASON ? (int)(season / step) : 0;
}

/* The slots of a day if all open days have as many, and else those of the week. */
static int slots_in_cycle(struct calendar calendar)
{
    int counts[7] = {0};
    int most = 0;
    for (size_t i = 0; i < slot_count(calendar); i++) {
        const int count =
            ++counts[(int)(slot_at(calendar, i) * calendar.step / DATE_DAY_SECONDS) % 7];
        most = count > most ? count : most;
    }
    for (size_t day = 0; day < 7; day++)
        if (counts[day] > 0 && counts[day] < most)
            return (int)slot_count(calendar);
    return most;
}

int calendar_frequency(struct calendar calendar)
{
    const double step = calendar.step;
    int points = 0;
    if (slot_count(calendar) > 0)
        points = points_in(slots_in_cycle(calendar), 1);
    else if (calendar.unit == UNIT_FRACTION)
        points = (int)step;
    else if (calendar.unit == UNIT_MONTH)
        points = points_in(12, step);
    else if (calendar.unit == UNIT_DAY && step == 1)
        points = open_days_before(calendar.pattern, 7);
    else if (calendar.unit == UNIT_DAY && (step == 7 || step == 14 || step == 28))
        points = points_in(52 * 7, step);
    else if (calendar.unit == UNIT_SECOND && !(points = points_in(DATE_DAY_SECONDS, step)) &&
             !(points = points_in(HOUR, step)))
        points = points_in(60, step);
    return points > 0 ? points : 1;
}

int calendar_week(struct calendar calendar)
{
    const int frequency = calendar_frequency(calendar);
    if (frequency > 1 && slot_count(calendar) > (size_t)frequency)
        return (int)slot_count(calendar);
    return calendar.unit == UNIT_SECOND && frequency * calendar.step == DATE_DAY_SECONDS
               ? 7 * frequency
               : 0;
}

double calendar_spacing(struct calendar calendar, enum axis axis)
{
    const double day = axis == AXIS_TIME ? DATE_DAY_SECONDS : 1;
    if (calendar.unit == UNIT_MONTH)
        return calendar.step * day * 365.25 / 12;
    if (calendar.unit == UNIT_DAY)
        return calendar.step * day * 7 / open_days_before(calendar.pattern, 7);
    if (slot_count(calendar) > 0)
        return WEEK / (double)slot_count(calendar);
    return calendar.unit == UNIT_FRACTION ? 1 / calendar.step : calendar.step;
}

static void describe_step(struct calendar calendar, struct buffer *into)
{
    static const struct {
        enum calendar_unit unit;
        double size;
        const char *once, *several;
    } words[] = {
        {UNIT_MONTH, 12, "yearly", "years"},
        {UNIT_MONTH, 6, "half-yearly", NULL},
        {UNIT_MONTH, 3, "quarterly", NULL},
        {UNIT_MONTH, 1, "monthly", "months"},
        {UNIT_DAY, 7, "weekly", "weeks"},
        {UNIT_DAY, 1, "daily", "days"},
        {UNIT_SECOND, HOUR, "hourly", "hours"},
        {UNIT_SECOND, 60, "every minute", "minutes"},
        {UNIT_SECOND, 1, "every second", "seconds"},
    };
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const double count = calendar.step / words[i].size;
        if (words[i].unit != calendar.unit || count != round(count))
            continue;
        if (count == 1)
            buffer_add_text(into, words[i].once);
        else if (words[i].several)
            buffer_printf(into, "every %g %s", count, words[i].several);
        else
            continue;
        return;
    }
    buffer_printf(into, "in steps of %s%g%s", calendar.unit == UNIT_FRACTION ? "1/" : "",
                  calendar.step, calendar.unit == UNIT_SECOND ? " seconds" : "");
}

void calendar_describe(struct calendar calendar, struct buffer *into)
{
    static const char *const ends[] = {"last day", "first weekday", "last weekday"};
    describe_step(calendar, into);
    if (calendar.unit == UNIT_MONTH && calendar.pattern >= MONTH_END)
        buffer_printf(into, " on the month's %s", ends[calendar.pattern - MONTH_END]);
    else if (calendar.unit == UNIT_MONTH && calendar.pattern > 1)
        buffer_printf(into, " on day %d", calendar.pattern);
    else if (calendar.unit == UNIT_DAY && calendar.pattern == WEEKEND)
        buffer_add_text(into, " on weekdays");
    else if (calendar.unit == UNIT_DAY && calendar.pattern != 0)
        buffer_printf(into, " on %d days a week", calendar_frequency(calendar));
    else if (slot_count(calendar) > 0)
        buffer_printf(into, " in %zu of the week's %g slots", slot_count(calendar),
                      WEEK / calendar.step);
}
