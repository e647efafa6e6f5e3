#include "jobs/forecast/series/guess.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "jobs/forecast/series/openings.h"
#include "table/date.h"

enum { HOUR = 3600, FIRM_DATES = 8 };

static const double month_days = 365.25 / 12;

static struct calendar calendar_of(enum calendar_unit unit, int pattern, double step)
{
    return (struct calendar){.unit = unit, .pattern = pattern, .step = step};
}

static bool fits(struct calendar calendar, const struct dates *dates)
{
    return calendar_stray(calendar, dates, 0) == dates->count;
}

/* Of patterns that suit as many dates, a month's end comes first, and then a fixed day. */
static int best_day_of_month(const struct dates *dates)
{
    size_t votes[LAST_WEEKDAY + 1] = {0};
    for (size_t i = 0; i < dates->count; i++) {
        const int64_t day = calendar_day(dates, dates->at[i]);
        const struct date date = date_from_days(day);
        const int length = date_month_length(date.year, date.month);
        for (int same = date.day; same <= (date.day == length ? MONTH_END : date.day); same++)
            votes[same]++;
        const int end = date.day <= 3 ? FIRST_WEEKDAY : LAST_WEEKDAY;
        votes[end] += day == calendar_day_in_month(end, date.year, date.month);
    }
    int best = MONTH_END;
    for (int pattern = 1; pattern <= LAST_WEEKDAY; pattern++)
        best = votes[pattern] > votes[best] ? pattern : best;
    return best;
}

/* The difference of two numbers has fewer good digits than they have. */
static double tidy(double step, double largest)
{
    char text[32];
    const double digits = 14 - ceil(log10(fmax(largest / step, 1)));
    snprintf(text, sizeof text, "%.*g", (int)fmax(digits, 1), step);
    return step == round(step) ? step : strtod(text, NULL);
}

/* Lists the calendars in which `gap` is one step, the likelier first. */
static size_t list_calendars(const struct dates *dates, double gap, int frequency,
                             struct calendar found[2])
{
    size_t count = 0;
    if (dates->axis == AXIS_NUMBER) {
        /* Halves and quarters are seasons only of what looks like a year. */
        const int seasons[] = {frequency, 7, 12, 24, 52, 2, 4};
        for (size_t i = 0; count == 0 && i < (dates->at[0] >= 1000 ? 7 : 5); i++)
            if (seasons[i] > 1 && fabs(gap * seasons[i] - 1) < 0.1)
                found[count++] = calendar_of(UNIT_FRACTION, 0, seasons[i]);
        const double largest = fmax(fabs(dates->at[0]), fabs(dates->at[dates->count - 1]));
        found[count++] = calendar_of(UNIT_NUMBER, 0, tidy(gap, largest));
        return count;
    }
    const double days = dates->axis == AXIS_TIME ? gap / DATE_DAY_SECONDS : gap;
    const double months = round(days / month_days);
    if (months >= 1 && fabs(days - months * month_days) < 5)
        found[count++] = calendar_of(UNIT_MONTH, best_day_of_month(dates), months);
    if (round(days) >= 1 && fabs(days - round(days)) * DATE_DAY_SECONDS < HOUR + 1)
        found[count++] = calendar_of(
            UNIT_DAY, round(days) == 1 && frequency != 7 ? openings_closed_days(dates) : 0,
            round(days));
    else
        found[count++] = calendar_of(UNIT_SECOND, 0, fmax(round(gap * 1e5), 1) / 1e5);
    return count;
}

static struct guess assess(struct calendar calendar, const struct dates *dates)
{
    const size_t near = calendar_neighbours(calendar, dates);
    return (struct guess){.calendar = calendar,
                          .neighbours = near,
                          .fits = fits(calendar, dates),
                          .sure = near >= 3 && near * 2 >= dates->count,
                          .firm = dates->count >= FIRM_DATES && near * 3 >= dates->count * 2};
}

static struct guess guess_from_gap(const struct dates *dates, double gap, int frequency)
{
    struct calendar found[2];
    struct guess best = {0};
    const size_t count = list_calendars(dates, gap, frequency, found);
    for (size_t i = 0; i < count && !best.fits; i++) {
        const struct guess next = assess(found[i], dates);
        if (i == 0 || next.fits || next.neighbours > best.neighbours)
            best = next;
    }
    return best;
}

static struct calendar guess_from_one(const struct dates *dates, int frequency)
{
    if (dates->axis == AXIS_NUMBER)
        return calendar_of(UNIT_NUMBER, 0, 1);
    if (dates->axis == AXIS_TIME)
        return calendar_of(UNIT_SECOND, 0, HOUR);
    const int day = best_day_of_month(dates);
    if (frequency == 1 || frequency == 2 || frequency == 4 || frequency == 12)
        return calendar_of(UNIT_MONTH, day, 12.0 / frequency);
    if (frequency == 0 && (day == 1 || day == MONTH_END))
        return calendar_of(UNIT_MONTH, day, 1);
    return calendar_of(UNIT_DAY, 0, frequency == 52 ? 7 : 1);
}

/* The longest of the customary steps of months that all dates keep to; it may not fit. */
static struct guess guess_months(const struct dates *dates, int frequency)
{
    static const double steps[] = {12, 6, 3, 1};
    const int day = best_day_of_month(dates);
    size_t i = frequency == 12 ? 3 : 0;
    while (i < 3 && !fits(calendar_of(UNIT_MONTH, day, steps[i]), dates))
        i++;
    return assess(calendar_of(UNIT_MONTH, day, steps[i]), dates);
}

/* Whether the step may be an accident of which months have a row. */
static bool may_be_sparse_months(const struct guess *guess, const struct dates *dates,
                                 int frequency)
{
    const double step = guess->calendar.step;
    if (dates->axis == AXIS_NUMBER || guess->firm || !guess->fits)
        return dates->axis != AXIS_NUMBER && !guess->firm;
    return guess->calendar.unit == UNIT_MONTH &&
           (frequency == 12 ||
            (guess->neighbours + 1 < dates->count && step < 12 && step != 3 && step != 6));
}

/* The longest step of which every gap is a multiple, or 0 if the gaps are not whole numbers. */
static double common_gap(const struct dates *dates)
{
    double common = 0;
    for (size_t i = 1; i < dates->count; i++) {
        double gap = dates->at[i] - dates->at[i - 1];
        if (gap != round(gap))
            return 0;
        while (gap > 0) {
            const double rest = fmod(common, gap);
            common = gap;
            gap = rest;
        }
    }
    return common;
}

/* Such as Mondays, Wednesdays and Fridays, or 08:00 and 17:00, where no gap is the step. */
static bool keeps_a_timetable(const struct dates *dates, int frequency, struct guess *guess)
{
    const double gap = dates->axis == AXIS_NUMBER ? 0 : common_gap(dates);
    if (gap == 0)
        return false;
    *guess = guess_from_gap(dates, gap, frequency);
    struct buffer room = {0};
    const struct calendar calendar = openings_add_slots(guess->calendar, dates, &room);
    const bool kept =
        guess->fits && calendar_has_closures(calendar) && openings_are_kept(calendar, dates);
    guess->sure = guess->firm = kept;
    buffer_free(&room);
    return kept;
}

/* The median gap is the step. If some dates are out of that step, they are either mistakes or the
 * signs of a shorter step with many gaps. A few cannot turn a monthly series into a daily one. */
struct guess guess_alone(const struct dates *dates, int frequency, double *scratch)
{
    const size_t gaps = dates->count - 1;
    if (gaps == 0)
        return (struct guess){guess_from_one(dates, frequency), .fits = true};
    for (size_t i = 0; i < gaps; i++)
        scratch[i] = dates->at[i + 1] - dates->at[i];
    calendar_sort(scratch, gaps);
    const struct guess usual = guess_from_gap(dates, scratch[(gaps - 1) / 2], frequency);
    struct guess other;
    if (may_be_sparse_months(&usual, dates, frequency) &&
        (other = guess_months(dates, frequency)).fits)
        return other;
    if (!usual.fits && keeps_a_timetable(dates, frequency, &other))
        return other;
    if (usual.fits || (usual.sure && usual.neighbours * 3 >= gaps * 2))
        return usual;
    const struct guess finer = guess_from_gap(dates, scratch[0], frequency);
    const double span = (dates->at[gaps] - dates->at[0]) / scratch[0];
    return finer.fits && span <= 4 * (double)gaps ? finer : usual;
}

struct guess guess_sparse(const struct dates *dates, int frequency, double *scratch)
{
    const struct guess own = guess_alone(dates, frequency, scratch);
    const double gap = common_gap(dates);
    if (own.firm || gap == 0 || (own.fits && own.calendar.unit == UNIT_MONTH))
        return own;
    /* A few sales are as likely two or three days apart as one. */
    const bool daily = dates->axis == AXIS_DATE && fmod(gap, 7) != 0;
    return guess_from_gap(dates, daily ? 1 : gap, frequency);
}

static bool same_step(struct calendar a, struct calendar b)
{
    return a.unit == b.unit && a.step == b.step;
}

/* A series that is sure outweighs any number that are not, and dates settle a tie. */
void poll_add(struct poll *poll, const struct guess *guess, const struct dates *dates)
{
    size_t i = 0;
    while (i < poll->count && !(same_step(poll->entries[i].calendar, guess->calendar) &&
                                poll->entries[i].calendar.pattern == guess->calendar.pattern))
        i++;
    if (i == sizeof poll->entries / sizeof *poll->entries) { /* the lightest makes room */
        size_t lightest = 0;
        for (i = 1; i < poll->count; i++)
            lightest = poll->entries[i].weight < poll->entries[lightest].weight ? i : lightest;
        poll->entries[i = lightest].weight = 0;
    }
    poll->count += i == poll->count;
    poll->entries[i].calendar = guess->calendar;
    poll->entries[i].weight +=
        (guess->sure ? 1ULL << 32 : 0) + (guess->fits ? dates->count - 1 : 0);
}

struct calendar poll_winner(const struct poll *poll)
{
    size_t best = 0;
    for (size_t i = 1; i < poll->count; i++)
        best = poll->entries[i].weight > poll->entries[best].weight ? i : best;
    return poll->entries[best].calendar;
}

static uint64_t sure_series(const struct poll *poll, struct calendar calendar)
{
    uint64_t count = 0;
    for (size_t i = 0; i < poll->count; i++)
        count += same_step(poll->entries[i].calendar, calendar) ? poll->entries[i].weight >> 32 : 0;
    return count;
}

/* A few dates three months apart, in a file of monthly series, are a monthly series with gaps. */
static bool is_outvoted(const struct guess *own, const struct dates *dates, const struct poll *poll)
{
    const struct calendar usual = poll_winner(poll);
    const uint64_t alike = sure_series(poll, own->calendar);
    const uint64_t others = sure_series(poll, usual);
    return !own->firm && !same_step(own->calendar, usual) &&
           (own->neighbours + 1 < dates->count || (alike < others && alike <= 1 + others / 20)) &&
           calendar_spacing(usual, dates->axis) < calendar_spacing(own->calendar, dates->axis);
}

struct calendar guess_among(const struct guess *own, const struct dates *dates,
                            const struct poll *poll)
{
    const struct calendar mine = own->calendar;
    const struct calendar usual = poll_winner(poll);
    if (own->sure &&
        !is_outvoted(own, dates, poll)) { /* but it may be too short to show the pattern */
        const bool has_closed_days = mine.unit == UNIT_DAY && mine.pattern != 0;
        return same_step(mine, usual) && !has_closed_days && fits(usual, dates) ? usual : mine;
    }
    if (fits(usual, dates))
        return usual;
    struct calendar adapted = usual;
    adapted.pattern = usual.unit == UNIT_MONTH ? best_day_of_month(dates) : 0;
    if (fits(adapted, dates))
        return adapted;
    const bool customary = calendar_frequency(mine) > 1 || mine.unit == UNIT_NUMBER ||
                           (mine.unit == UNIT_MONTH && mine.step == 12);
    return own->sure || (own->fits && customary) ? mine : usual;
}

/* `shift` first moves a part that follows a decimal point before it. */
static bool all_coded(const struct dates *dates, double shift, double year_size, double part_size,
                      double most)
{
    for (size_t i = 0; i < dates->count; i++) {
        const double number = round(dates->at[i] * shift);
        const double part = floor(fmod(number, year_size) / part_size);
        if (number / shift != dates->at[i] || number < 1800 * year_size ||
            number >= 2200 * year_size || part < 1 || part > most)
            return false;
    }
    return true;
}

const char *guess_coded(const struct dates *dates)
{
    if (dates->axis != AXIS_NUMBER)
        return NULL;
    if (all_coded(dates, 1, 10000, 100, 12))
        return "say --date-format %Y%m%d";
    if (all_coded(dates, 1, 100, 1, 53))
        return "say --date-format %Y%m for months, or %G%V for weeks";
    if (all_coded(dates, 1, 10, 1, 4) || all_coded(dates, 10, 10, 1, 4))
        return "write quarters like 2024 Q1";
    return all_coded(dates, 100, 100, 1, 12) ? "say --date-format %Y.%m, and write October as .10"
                                             : NULL;
}

bool guess_keeps_fraction(const struct dates *dates)
{
    const double hundredths = fmod(round(dates->at[0] * 100), 100);
    for (size_t i = 1; i < dates->count; i++)
        if (fmod(round(dates->at[i] * 100), 100) != hundredths)
            return false;
    return hundredths != 0;
}
