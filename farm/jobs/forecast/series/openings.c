#include "jobs/forecast/series/openings.h"

#include <math.h>

#include "table/date.h"

enum { SATURDAY = 5, SHORTEST_STEP = 60, MOST_DAILY_SLOTS = DATE_DAY_SECONDS / SHORTEST_STEP };

/* The largest probability, that an absence is chance, at which it still counts as a closure. */
static const double unlikely = 0.05;

static double steps_spanned(struct calendar calendar, const struct dates *dates)
{
    return calendar_position(calendar, dates, dates->at[dates->count - 1]) -
           calendar_position(calendar, dates, dates->at[0]) + 1;
}

static double share_absent(struct calendar calendar, const struct dates *dates)
{
    return 1 - (double)dates->count / steps_spanned(calendar, dates);
}

bool openings_are_kept(struct calendar calendar, const struct dates *dates)
{
    return share_absent(calendar, dates) <= 0.15;
}

int openings_closed_days(const struct dates *dates)
{
    int closed = 0x7f;
    for (size_t i = 0; i < dates->count; i++)
        closed &= ~(1 << date_weekday(calendar_day(dates, dates->at[i])));
    const int count = __builtin_popcount((unsigned)closed);
    const struct calendar every_day = {.unit = UNIT_DAY, .step = 1};
    const struct calendar open = {.unit = UNIT_DAY, .pattern = closed, .step = 1};
    if (count == 0 || count > 5 || dates->count < (closed == WEEKEND ? 8 : 20) ||
        (count > 2 && !openings_are_kept(open, dates)))
        return 0;
    const double passed = steps_spanned(every_day, dates) - steps_spanned(open, dates);
    const double absent = share_absent(open, dates);
    const double chance = closed == WEEKEND ? pow(absent, passed) : 7 * pow(absent, passed / count);
    return chance > unlikely ? 0 : closed;
}

/* Which slots of the week a series has. */
struct timetable {
    size_t daily; /* slots in a day */
    bool seen[7][MOST_DAILY_SLOTS];
    bool hours[MOST_DAILY_SLOTS]; /* seen on any day */
    bool days[7];
    int64_t first_day, last_day; /* counted from a Monday */
};

static void survey(struct timetable *table, double step, const struct dates *dates)
{
    const int64_t daily = (int64_t)table->daily;
    for (size_t i = 0; i < dates->count; i++) {
        const int64_t steps = calendar_slot(step, dates->at[i]);
        const int64_t slot = (steps % daily + daily) % daily;
        const int64_t day = (steps - slot) / daily;
        const int64_t weekday = (day % 7 + 7) % 7;
        table->seen[weekday][slot] = table->hours[slot] = table->days[weekday] = true;
        table->first_day = i == 0 ? day : table->first_day;
        table->last_day = day;
    }
}

/* A day that was passed only once may have been an outage, unless it is the weekend of a place that
 * closes at night. */
static void open_doubtful_days(struct timetable *table)
{
    const bool closes_at_night = memchr(table->hours, false, table->daily) != NULL;
    for (int64_t weekday = 0; weekday < 7; weekday++) {
        const int64_t first = table->first_day + ((weekday - table->first_day) % 7 + 7) % 7;
        const int64_t passes = closes_at_night && weekday >= SATURDAY ? 1 : 2;
        table->days[weekday] |= first + 7 * (passes - 1) > table->last_day;
    }
}

/* With `alike`, every open day has the same hours. */
static struct bytes list_slots(const struct timetable *table, bool alike, struct buffer *room)
{
    room->size = 0;
    for (size_t day = 0; day < 7; day++)
        for (size_t slot = 0; slot < table->daily; slot++)
            if (alike ? table->days[day] && table->hours[slot] : table->seen[day][slot])
                buffer_add(room, &(uint16_t){(uint16_t)(day * table->daily + slot)},
                           sizeof(uint16_t));
    return buffer_bytes(room);
}

/* Whether any of so many slots is unlikely to be absent on all its `passes` by chance. */
static bool is_no_chance(struct calendar calendar, const struct dates *dates, size_t slots,
                         double passes)
{
    return passes >= 2 && (double)slots * pow(share_absent(calendar, dates), passes) <= unlikely;
}

struct calendar openings_add_slots(struct calendar calendar, const struct dates *dates,
                                   struct buffer *room)
{
    const double step = calendar.step;
    if (calendar.unit != UNIT_SECOND || step < SHORTEST_STEP || step >= DATE_DAY_SECONDS ||
        fmod(DATE_DAY_SECONDS, step) != 0 || (double)dates->count >= steps_spanned(calendar, dates))
        return calendar;
    struct timetable table = {.daily = (size_t)(DATE_DAY_SECONDS / step)};
    survey(&table, step, dates);
    open_doubtful_days(&table);
    const size_t weekly = 7 * table.daily;
    const double days = (double)(table.last_day - table.first_day + 1);

    struct calendar open = calendar;
    open.slots = list_slots(&table, true, room);
    const size_t alike = open.slots.size / sizeof(uint16_t);
    const bool days_alike =
        alike < weekly && days >= 3 && is_no_chance(open, dates, table.daily, days * 5 / 7);

    /* Such as short Saturdays. One slot more that is closed is too little to tell. */
    open.slots = list_slots(&table, false, room);
    if (open.slots.size / sizeof(uint16_t) + 1 < alike &&
        is_no_chance(open, dates, weekly, floor((days + 2) / 7)))
        return open;
    open.slots = list_slots(&table, true, room);
    return days_alike ? open : calendar;
}
