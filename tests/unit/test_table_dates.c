#include "table_support.h"

#include "table/date.h"

static void calendar_agrees_with_libc(void **state)
{
    (void)state;
    for (int64_t days = -800000; days < 800000; days++) {
        const time_t seconds = days * DATE_DAY_SECONDS;
        const struct tm *known = gmtime(&seconds);
        const struct date date = date_from_days(days);
        assert_true(date.year == known->tm_year + 1900 && date.month == known->tm_mon + 1 &&
                    date.day == known->tm_mday && date_to_days(date) == days &&
                    date_weekday(days) == (known->tm_wday + 6) % 7);
    }
}

/* A NULL value means that the cell stays text. */
static void cell_is(const char *cell, const char *value)
{
    char text[128];
    char tasks[128];
    snprintf(text, sizeof text, "d\n\"%s\"\n", cell);
    snprintf(tasks, sizeof tasks, value ? "d|%s" : "d|'%s'", value ? value : cell);
    reads(text, PLAIN, tasks, NULL);
}

static void days(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "2024-01-31",
        "2024/1/31",
        "2024.01.31",
        "31.01.2024",
        "31. 1. 2024",
        "1/31/2024",
        "31/01/2024",
        "31-01-2024",
        "31 Jan 2024",
        "31-JAN-2024",
        "31jan2024",
        "Jan 31, 2024",
        "2024-Jan-31",
        "January 31st 2024",
        "Wed, 31 Jan 2024",
        "2024-01-31 00:00:00",
        "1/31/2024 12:00:00 AM",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        cell_is(spellings[i], "2024-01-31");
}

static void periods(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "Jul 2024", "July 2024", "2024 Jul", "2024-07", "2024/7",  "7/2024",  "07.2024",  "2024M07",
        "2024 Q3",  "2024Q3",    "2024-Q3",  "Q3 2024", "q3/2024", "2024 H2", "2024-W27",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        cell_is(spellings[i], "2024-07-01");
    cell_is("2020-W01", "2019-12-30");
    cell_is("2020 W53", "2020-12-28");
    reads("d\n10.2024\n", PLAIN, "d|10.2024", NULL);
    reads("d\n1.2025\n10.2024\n", OPTIONS(.whole = true, .order = "d"),
          "d|[(2024-10-01 2025-01-01)]", NULL);
}

static void times(void **state)
{
    (void)state;
    cell_is("2024-01-31 09:30", "2024-01-31T09:30:00");
    cell_is("2024-01-31T09:30:05Z", "2024-01-31T09:30:05");
    cell_is("2024-01-31T09:30:05.25 UTC", "2024-01-31T09:30:05+0.250");
    cell_is("2024-01-31T00:30:00+01:00", "2024-01-30T23:30:00");
    cell_is("2024-01-31 09:30:00-05", "2024-01-31T14:30:00");
    cell_is("1/31/2024 9:30 PM", "2024-01-31T21:30:00");
    cell_is("1/31/2024 12:05 AM", "2024-01-31T00:05:00");
    cell_is("31.01.2024, 12:05", "2024-01-31T12:05:00");
    reads("d\n2024-01-31\n2024-01-31 01:00\n", PLAIN, "d|2024-01-31T00:00:00|2024-01-31T01:00:00",
          NULL);
    refuses("d\n2024-01-31 01:00\n", OPTIONS(TYPES("d=date")), "time of day", "d=time");
}

static void lookalikes_stay_text(void **state)
{
    (void)state;
    static const char *const cells[] = {
        "3-4",
        "1/2",
        "1/1000",
        "1.2.10",
        "1-2-10",
        "2023-24",
        "Jan 24",
        "2023-02-29",
        "2024 Q5",
        "2024-W53",
        "2024-01-31 25:00",
        "2024-01-31 10:00 CST",
        "MARCH1",
        "1234-5-6",
        "09:30",
        "Market 2024",
    };
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        cell_is(cells[i], NULL);
}

static void day_or_month_first(void **state)
{
    (void)state;
    static const char doubtful[] = "d\n01/01/2024\n01/02/2024\n";
    refuses(doubtful, PLAIN, "line 3: \"01/02/2024\"", "--date-format");
    refuses(doubtful, OPTIONS(.date_format = "%d.%m.%Y"), "line 3", "does not fit");
    reads(doubtful, OPTIONS(.date_format = "%d/%m/%Y"), "d|2024-01-01|2024-02-01", NULL);
    reads(doubtful, OPTIONS(.date_format = "mdy"), "d|2024-01-01|2024-01-02", NULL);
    reads("d\n1/2/2024\n1/13/2024\n", PLAIN, "d|2024-01-02|2024-01-13", NULL);
    reads("d\n1/2/2024\n13/1/2024\n", PLAIN, "d|2024-02-01|2024-01-13", NULL);
    reads("d\n1/1/2023\n1/1/2024\n", PLAIN, "d|2023-01-01|2024-01-01", NULL);
    reads("d\n01.02.2024\n", PLAIN, "d|2024-02-01", "day first");
    reads("d,e\n1/2/2024,1/13/2024\n", PLAIN, "d,e|2024-01-02,2024-01-13", "month first");
    refuses("d\n13/1/2024\n14/1/2024\n1/15/2024\n", PLAIN, "line 4", "like the others");
    refuses("d\n1/2/2024\n1/13/2024\n", OPTIONS(.date_format = "dmy"), "line 3", "--date-format");
}

static void short_years(void **state)
{
    (void)state;
    reads("d\n12/31/99\n1/1/00\n", PLAIN, "d|1999-12-31|2000-01-01", "1969 to 2029");
    reads("d\nDec-23\nJan-24\n", PLAIN, "d|2023-12-01|2024-01-01", "1969 to 2029");
    reads("d\n31-Jan-24\n", PLAIN, "d|2024-01-31", "1969 to 2029");
    refuses("d\n1/31/55\n", PLAIN, "1900s or the 2000s", "four digits");
    refuses("d\n24-01-25\n", PLAIN, "line 2", "--date-format ymd");
    reads("d\n24-01-25\n", OPTIONS(.date_format = "ymd"), "d|2024-01-25", NULL);
    reads("d\n1/31/55\n", OPTIONS(.date_format = "%m/%d/%y"), "d|2055-01-31", NULL);
}

static void formats(void **state)
{
    (void)state;
    reads("d,e\n01/02/2024 10:00,2024-03-04\n", OPTIONS(.date_format = "%d/%m/%Y"),
          "d,e|2024-02-01T10:00:00,2024-03-04", NULL);
    reads("d,n\n20240131,20240131\n", OPTIONS(.date_format = "%Y%m%d", TYPES("d=date")),
          "d,n|2024-01-31,20240131", NULL);
    reads("d\n2024年1月31日\n", OPTIONS(.date_format = "%Y年%m月%d日"), "d|2024-01-31", NULL);
    refuses("d\n31/02/2024\n", OPTIONS(.date_format = "%d/%m/%Y", TYPES("d=date")), "line 2",
            "date");
    refuses("d\n1\n", OPTIONS(.date_format = "DD/MM/YYYY"), "DD/MM/YYYY", "%d/%m/%Y");
}

static void stray_dates(void **state)
{
    (void)state;
    static const char text[] = "d\n2024-02-28\n2024-02-29\n2024-02-30\n";
    reads(text, PLAIN, "d|'2024-02-28'|'2024-02-29'|'2024-02-30'", "line 4: \"2024-02-30\"");
    refuses(text, OPTIONS(.whole = true, .order = "d"), "line 4: \"2024-02-30\"", "not a date");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calendar_agrees_with_libc),
        cmocka_unit_test(days),
        cmocka_unit_test(periods),
        cmocka_unit_test(times),
        cmocka_unit_test(lookalikes_stay_text),
        cmocka_unit_test(day_or_month_first),
        cmocka_unit_test(short_years),
        cmocka_unit_test(formats),
        cmocka_unit_test(stray_dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
