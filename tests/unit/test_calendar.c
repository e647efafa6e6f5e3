#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "jobs/forecast/series/guess.h"
#include "table/cell.h"
#include "table/date.h"

enum { MOST = 128 };

struct sample {
    double at[MOST];
    struct dates dates;
    struct guess guess;
};

/* Words such as 2024-01-31, 2024-01-31T09:30 or 1949.083. */
static void read_sample(struct sample *sample, const char *text)
{
    double scratch[MOST];
    const enum axis axis = strchr(text, 'T')   ? AXIS_TIME
                           : strchr(text, '-') ? AXIS_DATE
                                               : AXIS_NUMBER;
    size_t count = 0;
    for (char *at = (char *)text; *at; at += strspn(at, " ")) {
        struct tm fields = {0};
        if (axis == AXIS_NUMBER) {
            sample->at[count++] = strtod(at, &at);
            continue;
        }
        at = strptime(at, axis == AXIS_TIME ? "%FT%R" : "%F", &fields);
        assert_non_null(at);
        sample->at[count++] = (double)timegm(&fields) / (axis == AXIS_TIME ? 1 : DATE_DAY_SECONDS);
    }
    sample->dates = (struct dates){axis, sample->at, count};
    sample->guess = guess_alone(&sample->dates, 0, scratch);
}

/* The calendar, its frequency and the next two dates; or else the dates that are out of step. */
static void expect(const struct dates *dates, struct calendar calendar, const char *expected)
{
    const enum cell_type type = dates->axis == AXIS_TIME   ? CELL_TIME
                                : dates->axis == AXIS_DATE ? CELL_DATE
                                                           : CELL_DOUBLE;
    struct buffer text = {0};
    calendar_describe(calendar, &text);
    for (size_t i = 0; (i = calendar_stray(calendar, dates, i)) < dates->count; i++) {
        buffer_add_text(&text, " but ");
        cell_spell(&text, &(struct cell){type, .number = dates->at[i]});
    }
    for (int step = 1; step <= 2 && calendar_stray(calendar, dates, 0) == dates->count; step++) {
        buffer_printf(&text, step == 1 ? "/%d " : " ", calendar_frequency(calendar));
        cell_spell(&text, &(struct cell){type, .number = calendar_after(calendar, dates, step)});
    }
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static void alone(const char *text, const char *expected)
{
    struct sample sample;
    read_sample(&sample, text);
    expect(&sample.dates, sample.guess.calendar, expected);
}

static void beside(const char *other, const char *text, const char *expected)
{
    struct sample samples[2];
    struct poll poll = {0};
    for (size_t i = 0; i < 2; i++) {
        read_sample(&samples[i], i ? text : other);
        poll_add(&poll, &samples[i].guess, &samples[i].dates);
    }
    const struct dates *dates = &samples[1].dates;
    expect(dates, guess_among(&samples[1].guess, dates, &poll), expected);
}

static void months_continue_on_their_day(void **state)
{
    (void)state;
    alone("1967-01-01 1968-01-01 1969-01-01", "yearly/1 1970-01-01 1971-01-01");
    alone("2023-01-01 2023-07-01 2024-01-01", "half-yearly/2 2024-07-01 2025-01-01");
    alone("2023-03-31 2023-06-30 2023-09-30",
          "quarterly on the month's last day/4 2023-12-31 2024-03-31");
    alone("2023-11-30 2023-12-31 2024-01-31",
          "monthly on the month's last day/12 2024-02-29 2024-03-31");
    alone("2022-12-30 2023-01-30 2023-02-28", "monthly on day 30/12 2023-03-30 2023-04-30");
    alone("2022-11-29 2022-12-29 2023-01-29", "monthly on day 29/12 2023-02-28 2023-03-29");
    alone("2023-01-28 2023-02-28", "monthly on day 28/12 2023-03-28 2023-04-28");
    alone("2024-03-29 2024-04-30 2024-05-31",
          "monthly on the month's last weekday/12 2024-06-28 2024-07-31");
    alone("2024-05-01 2024-06-03 2024-07-01 2024-08-01",
          "monthly on the month's first weekday/12 2024-09-02 2024-10-01");
}

static void days_and_times_continue(void **state)
{
    (void)state;
    alone("2024-02-08 2024-02-15 2024-02-22", "weekly/52 2024-02-29 2024-03-07");
    alone("2024-01-04 2024-02-01 2024-02-29", "every 4 weeks/13 2024-03-28 2024-04-25");
    alone("2024-02-26 2024-02-27 2024-02-28", "daily/7 2024-02-29 2024-03-01");
    alone("1969-12-16 1969-12-17 1969-12-18 1969-12-19 1969-12-22 1969-12-23 1969-12-24 1969-12-26",
          "daily on weekdays/5 1969-12-29 1969-12-30");
    alone("2024-01-01T22:00 2024-01-01T23:00", "hourly/24 2024-01-02 00:00:00 2024-01-02 01:00:00");
    alone("2024-01-01T09:00 2024-01-01T09:15",
          "every 15 minutes/96 2024-01-01 09:30:00 2024-01-01 09:45:00");
    alone("2024-01-01T09:00 2024-01-01T09:01",
          "every minute/60 2024-01-01 09:02:00 2024-01-01 09:03:00");
}

static void local_midnights_survive_daylight_saving(void **state)
{
    (void)state;
    alone("2024-03-30T00:00 2024-03-31T00:00 2024-03-31T23:00 2024-04-01T23:00",
          "daily/7 2024-04-02 23:00:00 2024-04-03 23:00:00");
    alone("2024-02-01T00:00 2024-03-01T00:00 2024-03-31T23:00 2024-04-30T23:00",
          "monthly on the month's last day/12 2024-05-31 23:00:00 2024-06-30 23:00:00");
}

static void numbers_continue(void **state)
{
    (void)state;
    alone("1990 1991 1993", "in steps of 1/1 1994 1995");
    alone("1950 1960 1970", "in steps of 10/1 1980 1990");
    alone("0.1 0.2 0.3", "in steps of 0.1/1 0.4 0.5");
    alone("0.5 1 1.5", "in steps of 0.5/1 2 2.5");
    alone("1949.25 1949.5 1949.75", "in steps of 1/4/4 1950 1950.25");
    alone("1949 1949.083 1949.167", "in steps of 1/12/12 1949.25 1949.3333333333333");
    alone("1949 1949.08 1949.17", "in steps of 1/12/12 1949.25 1949.3333333333333");
}

static void gaps_do_not_change_the_calendar(void **state)
{
    (void)state;
    alone("2024-01-01 2024-03-01 2024-05-01 2024-06-01", "monthly/12 2024-07-01 2024-08-01");
    alone("2024-01-01 2024-01-04 2024-01-05 2024-01-10 2024-01-12",
          "daily/7 2024-01-13 2024-01-14");
}

static void dates_out_of_step_are_named(void **state)
{
    (void)state;
    alone("2024-01-01 2024-02-01 2024-03-15 2024-04-01 2024-05-01", "monthly but 2024-03-15");
    alone("2024-01-01 2024-02-01 2024-02-02 2024-03-01 2024-04-01", "monthly but 2024-02-02");
    alone("2024-01-02 2024-01-08 2024-01-15 2024-01-22", "weekly but 2024-01-02");
    alone("2022-01-01 2022-04-01 2022-07-01 2022-10-01 2023-01-01 2023-04-01 2023-07-01 2023-11-01 "
          "2024-01-01",
          "quarterly but 2023-11-01");
    /* So few are as likely the months in which something was sold. */
    alone("2023-01-01 2023-04-01 2023-07-01 2023-11-01 2024-01-01",
          "monthly/12 2024-02-01 2024-03-01");
    alone("2024-01-01T09:00 2024-01-02T09:00 2024-01-03T09:00 2024-01-04T09:17",
          "daily but 2024-01-04 09:17:00");
    alone("1 2 3 3.5 4 5 6 7 8 9", "in steps of 1 but 3.5");
}

static void the_file_tells_a_short_series_its_calendar(void **state)
{
    (void)state;
    const char *monthly = "2024-01-01 2024-02-01 2024-03-01 2024-04-01";
    const char *quarterly = "2023-01-01 2023-04-01 2023-07-01 2023-10-01";
    beside(quarterly, "2024-01-01", "quarterly/4 2024-04-01 2024-07-01");
    beside(monthly, "2024-01-01 2024-04-01", "monthly/12 2024-05-01 2024-06-01");
    beside(monthly, "2024-01-15", "monthly on day 15/12 2024-02-15 2024-03-15");
    beside(monthly, "2024-01-01 2024-02-18", "monthly but 2024-02-18");
    beside(monthly, quarterly, "quarterly/4 2024-01-01 2024-04-01");
    beside(quarterly, "2024-01-01 2024-02-01", "monthly/12 2024-03-01 2024-04-01");
    beside("2024-01-01 2024-01-08", "2024-03-01", "weekly/52 2024-03-08 2024-03-15");
}

/* Whatever a calendar generates is read back as that calendar, with a tenth of the dates gone. */
static void generated_dates_are_recognised(void **state)
{
    (void)state;
    static const struct calendar calendars[] = {
        {UNIT_MONTH, 1, 1},         {UNIT_MONTH, 29, 1},    {UNIT_MONTH, 30, 1},
        {UNIT_MONTH, MONTH_END, 3}, {UNIT_MONTH, 15, 12},   {UNIT_MONTH, LAST_WEEKDAY, 1},
        {UNIT_DAY, 0, 1},           {UNIT_DAY, WEEKEND, 1}, {UNIT_DAY, 0x40, 1},
        {UNIT_DAY, 0x30, 1},        {UNIT_DAY, 0, 7}};
    unsigned seed = 1;
    for (size_t round = 0; round < 1100; round++) {
        const struct calendar calendar = calendars[round % (sizeof calendars / sizeof *calendars)];
        double start = rand_r(&seed) % 60000 - 30000;
        const struct dates origin = {AXIS_DATE, &start, 1};
        while (isnan(calendar_position(calendar, &origin, start)))
            start++;
        double at[MOST];
        double scratch[MOST];
        struct dates dates = {AXIS_DATE, at, 0};
        for (int step = 0; step < 100; step++)
            if (step == 99 || rand_r(&seed) % 10 > 0)
                at[dates.count++] = calendar_after(calendar, &origin, step);
        const struct guess guess = guess_alone(&dates, 0, scratch);
        assert_true(guess.fits && guess.sure);
        assert_memory_equal(&guess.calendar, &calendar, sizeof calendar);
        assert_true(calendar_after(calendar, &dates, 5) == calendar_after(calendar, &origin, 104));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(months_continue_on_their_day),
        cmocka_unit_test(days_and_times_continue),
        cmocka_unit_test(local_midnights_survive_daylight_saving),
        cmocka_unit_test(numbers_continue),
        cmocka_unit_test(gaps_do_not_change_the_calendar),
        cmocka_unit_test(dates_out_of_step_are_named),
        cmocka_unit_test(the_file_tells_a_short_series_its_calendar),
        cmocka_unit_test(generated_dates_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
