#ifndef TABLE_DATE_H
#define TABLE_DATE_H

/* The proleptic Gregorian calendar, counted as R's Date counts it: in days since 1970-01-01. */

#include <stdint.h>

enum { DATE_DAY_SECONDS = 86400 };

struct date {
    int year;
    int month; /* 1 to 12 */
    int day;   /* from 1 */
};

int date_month_length(int year, int month);

/* The month must be valid. A day past the month's end runs on into the next months. */
int64_t date_to_days(struct date date);

/* For |days| below 7e11, so that the year fits. */
struct date date_from_days(int64_t days);

/* 0 for Monday to 6 for Sunday. */
int date_weekday(int64_t days);

#endif
