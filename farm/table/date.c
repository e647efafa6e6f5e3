#include "table/date.h"

#include <stdbool.h>

enum { DAYS_IN_400_YEARS = 146097, DAYS_FROM_YEAR_1_TO_1970 = 719162 };

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static int days_before_month(int year, int month)
{
    static const int common[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return common[month - 1] + (month > 2 && is_leap(year));
}

static int64_t new_year(int year)
{
    const int64_t past = (int64_t)year - 1;
    return past * 365 + floor_divide(past, 4) - floor_divide(past, 100) + floor_divide(past, 400) -
           DAYS_FROM_YEAR_1_TO_1970;
}

int date_month_length(int year, int month)
{
    return days_before_month(year, month + 1) - days_before_month(year, month);
}

int64_t date_to_days(struct date date)
{
    return new_year(date.year) + days_before_month(date.year, date.month) + date.day - 1;
}

struct date date_from_days(int64_t days)
{
    /* The mean year's length gives the year to within one. */
    int year = (int)(1971 + floor_divide(days * 400, DAYS_IN_400_YEARS));
    while (new_year(year) > days)
        year--;
    const int into_year = (int)(days - new_year(year));
    int month = into_year / 31 + 1;
    if (into_year >= days_before_month(year, month + 1))
        month++;
    return (struct date){year, month, into_year - days_before_month(year, month) + 1};
}

int date_weekday(int64_t days)
{
    return (int)((days % 7 + 10) % 7);
}
