#include "table/reader/datetime.h"

#include <stdio.h>
#include <time.h>

#include "table/date.h"
#include "table/reader/time_of_day.h"
#include "table/reader/word.h"

enum { LONGEST = 80, ALL_ORDERS = (1 << DATETIME_ORDERS) - 1, MOST_PARTS = 3 };

/* A date is up to three parts, each a number, a month's name or a letter such as the Q of Q1. */
struct part {
    enum { NUMBER, MONTH, LETTER } kind;
    int value;
    size_t digits;
    uint8_t mark; /* what follows it: punctuation, else a space, else 0 */
};

static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

/* The position, from 1, of the name that `word` is or shortens; 0 if there is none. */
static int find_name(const char *const *names, struct bytes word)
{
    for (int i = 0; word.size >= 3 && names[i]; i++) {
        size_t same = 0;
        while (same < word.size && (word.data[same] | 0x20) == names[i][same])
            same++;
        if (same == word.size && (same <= 4 || !names[i][same]))
            return i + 1;
    }
    return 0;
}

bool datetime_is_name(struct bytes word)
{
    return find_name(MONTHS, word) || find_name(WEEKDAYS, word);
}

static uint8_t take_mark(struct bytes *word)
{
    uint8_t mark = 0;
    const uint8_t next = word->size > 0 ? word->data[0] : 0;
    if (next == '-' || next == '/' || next == '.' || next == ',') {
        mark = next;
        *word = word_after(*word, 1);
    }
    while (word_take(word, " ") || word_take(word, "\u00a0"))
        mark = mark ? mark : ' ';
    return mark;
}

static bool take_part(struct bytes *word, struct part *part)
{
    *part = (struct part){NUMBER, 0, 0, 0};
    part->digits = word_take_digits(word, 5, &part->value);
    if (part->digits == 0) {
        const struct bytes letters = word_take_letters(word);
        part->kind = letters.size == 1 ? LETTER : MONTH;
        part->value = letters.size == 1 ? letters.data[0] | 0x20 : find_name(MONTHS, letters);
    } else if (word->size > 0 && word_is_letter(word->data[0])) {
        (void)(word_take(word, "st") || word_take(word, "nd") || word_take(word, "rd") ||
               word_take(word, "th"));
    }
    part->mark = take_mark(word);
    return part->kind == NUMBER ? part->digits <= 4 : part->value != 0;
}

/* The number of parts, or 0 if this is no date. */
static size_t split(struct bytes word, struct part parts[MOST_PARTS])
{
    struct bytes rest = word;
    if (find_name(WEEKDAYS, word_take_letters(&rest)) && take_mark(&rest))
        word = rest;
    size_t count = 0;
    while (word.size > 0)
        if (count == MOST_PARTS || !take_part(&word, &parts[count++]))
            return 0;
    return count > 0 && !parts[count - 1].mark ? count : 0;
}

static bool is_small(struct part part)
{
    return part.kind == NUMBER && part.digits <= 2;
}

/* Without a day, a narrow range keeps part numbers and fractions such as 1/1000 out. */
static bool is_likely_year(struct part part)
{
    return part.digits == 4 && part.value >= 1700 && part.value < 2200;
}

bool datetime_is_year(struct bytes word)
{
    struct part part = {NUMBER, 0, 0, 0};
    part.digits = word_take_digits(&word, 4, &part.value);
    return word.size == 0 && is_likely_year(part);
}

static bool is_valid(struct date date)
{
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           (date.day <= 28 || date.day <= date_month_length(date.year, date.month));
}

static void set_days(struct datetime *datetime, unsigned orders, int64_t days)
{
    datetime->fits |= orders;
    for (unsigned order = 0; order < DATETIME_ORDERS; order++)
        if (orders >> order & 1)
            datetime->seconds[order] = (double)days * DATE_DAY_SECONDS;
}

static void try_date(struct datetime *datetime, unsigned orders, struct part year, int month,
                     int day)
{
    struct date date = {year.value, month, day};
    if (year.digits == 2)
        date.year += year.value < 69 ? 2000 : 1900;
    if ((year.digits == 2 || year.digits == 4) && is_valid(date)) {
        set_days(datetime, orders, date_to_days(date));
        datetime->short_year = year.digits == 2;
    }
}

static void read_three_numbers(const struct part *parts, struct datetime *datetime)
{
    const struct part a = parts[0], b = parts[1], c = parts[2];
    if (a.mark != b.mark || (a.mark != '-' && a.mark != '/' && a.mark != '.') || !is_small(b))
        return;
    const bool padded = a.digits >= 2 && b.digits == 2 && c.digits >= 2;
    datetime->dotted = a.mark == '.';
    if (a.digits == 4) {
        if (is_small(c) && (padded || is_likely_year(a)))
            try_date(datetime, ALL_ORDERS, a, b.value, c.value);
        return;
    }
    /* 1.2.10 and 1-2-10 are more likely a version and an id. */
    if (!is_small(a) || (c.digits == 4 ? c.value < 1000 : !padded && a.mark != '/'))
        return;
    try_date(datetime, 1 << DATETIME_DAY_FIRST, c, b.value, a.value);
    try_date(datetime, 1 << DATETIME_MONTH_FIRST, c, a.value, b.value);
    if (a.mark == '-' && is_small(c))
        try_date(datetime, 1 << DATETIME_YEAR_FIRST, a, b.value, c.value);
}

/* ISO 8601: week 1 holds 4 January, and a week belongs to the year of its Thursday. */
static int64_t iso_monday(int year, int week)
{
    const int64_t fourth = date_to_days((struct date){year, 1, 4});
    return fourth - date_weekday(fourth) + 7 * (week - 1);
}

static void try_week(struct datetime *datetime, int year, int week)
{
    const int64_t monday = iso_monday(year, week);
    if (date_from_days(monday + 3).year == year)
        set_days(datetime, ALL_ORDERS, monday);
}

static void read_period(struct part year, struct part letter, struct part number,
                        struct datetime *datetime)
{
    if (!is_likely_year(year) || !is_small(number))
        return;
    const int months = letter.value == 'm'   ? 1
                       : letter.value == 'q' ? 3
                       : letter.value == 'h' ? 6
                                             : 0;
    datetime->months = months;
    if (months > 0)
        try_date(datetime, ALL_ORDERS, year, (number.value - 1) * months + 1, 1);
    else if (letter.value == 'w')
        try_week(datetime, year.value, number.value);
}

static void read_three(const struct part *parts, struct datetime *datetime)
{
    const struct part a = parts[0], b = parts[1], c = parts[2];
    if (a.kind == NUMBER && b.kind == NUMBER && c.kind == NUMBER)
        read_three_numbers(parts, datetime);
    else if (b.kind == LETTER)
        read_period(a, b, c, datetime);
    else if (a.kind == LETTER)
        read_period(c, a, b, datetime);
    else if (b.kind == MONTH && is_small(a))
        try_date(datetime, ALL_ORDERS, c, b.value, a.value);
    else if (b.kind == MONTH && is_small(c))
        try_date(datetime, ALL_ORDERS, a, b.value, c.value);
    else if (a.kind == MONTH && is_small(b))
        try_date(datetime, ALL_ORDERS, c, a.value, b.value);
}

static void read_month(struct part a, struct part b, struct datetime *datetime)
{
    datetime->months = 1;
    const bool joined = a.mark == '-' || a.mark == '/';
    if (is_likely_year(a) && (b.kind == MONTH || (is_small(b) && joined)))
        try_date(datetime, ALL_ORDERS, a, b.value, 1);
    else if (is_likely_year(b) ? a.kind == MONTH || (is_small(a) && (joined || a.mark == '.'))
                               : a.kind == MONTH && b.digits == 2 && a.mark == '-')
        try_date(datetime, ALL_ORDERS, b, a.value, 1); /* Jan-24 is how Excel writes a month */
}

bool datetime_read(struct bytes word, struct datetime *datetime)
{
    *datetime = (struct datetime){0};
    struct part parts[MOST_PARTS];
    double daytime;
    if (word.size < 6 || word.size > LONGEST || !time_of_day_take(&word, &daytime))
        return false;
    const size_t count = split(word, parts);
    if (count == 3)
        read_three(parts, datetime);
    else if (count == 2 && daytime == 0)
        read_month(parts[0], parts[1], datetime);
    for (unsigned order = 0; order < DATETIME_ORDERS; order++)
        datetime->seconds[order] += daytime;
    return datetime->fits != 0;
}

bool datetime_is_plain(const struct datetime *datetime, double *seconds)
{
    bool plain = !datetime->short_year;
    for (unsigned order = 0, found = 0; order < DATETIME_ORDERS; order++) {
        if (datetime->fits >> order & 1) {
            plain = plain && (found++ == 0 || *seconds == datetime->seconds[order]);
            *seconds = datetime->seconds[order];
        }
    }
    return plain;
}

/* strptime reads %G, %V, %W and %U, and then drops them. In a format that has no other day, this
 * puts %Y for the year and %S for the week, and returns the week's letter; else 0. */
static char replace_week(char *format)
{
    char *week = NULL;
    char *year = NULL;
    for (char *at = strchr(format, '%'); at && at[1]; at = strchr(at + 2, '%')) {
        if (strchr("dejFDST", at[1]))
            return '\0';
        week = strchr("VWU", at[1]) ? at + 1 : week;
        year = strchr("Gg", at[1]) ? at + 1 : year;
    }
    if (!week)
        return '\0';
    if (year)
        *year = *year == 'G' ? 'Y' : 'y';
    const char letter = *week;
    *week = 'S';
    return letter;
}

/* %W and %U count from the year's first Monday and Sunday, and the days before are week 0. */
static bool find_day_of_week(char letter, const struct tm *parts, int64_t *day)
{
    const int year = parts->tm_year + 1900;
    const int week = parts->tm_sec;
    const int first_weekday = letter == 'U' ? 6 : 0;
    const int64_t seventh = date_to_days((struct date){year, 1, 7});
    *day = letter == 'V'
               ? iso_monday(year, week)
               : seventh - (date_weekday(seventh) + 7 - first_weekday) % 7 + 7 * (week - 1);
    const bool valid =
        letter == 'V' ? date_from_days(*day + 3).year == year : date_from_days(*day).year <= year;
    if (parts->tm_wday >= 0)
        *day += (parts->tm_wday + 6 + 7 - first_weekday) % 7;
    return valid;
}

/* `rest` is what the format leaves of the word. */
static bool parse(struct bytes word, const char *format, struct tm *parts, struct bytes *rest)
{
    char text[LONGEST + 1] = {0};
    if (word.size == 0 || word.size > LONGEST)
        return false;
    memcpy(text, word.data, word.size);
    const char *end = strptime(text, format, parts);
    *rest = word_after(word, end ? (size_t)(end - text) : 0);
    return end != NULL;
}

/* glibc sets the weekday from the year unless the format gives one. */
static bool names_weekday(const char *format)
{
    return strstr(format, "%u") || strstr(format, "%w") || strcasestr(format, "%a");
}

bool datetime_read_format(struct bytes word, const char *format, double *seconds)
{
    char own[2 * LONGEST];
    snprintf(own, sizeof own, "%s", format);
    const char week = replace_week(own);
    struct tm parts = {.tm_mday = 1};
    struct bytes rest;
    if (!parse(word, week ? own : format, &parts, &rest))
        return false;
    const struct date date = {parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
    /* strptime takes 31 February, and 24 for %Y. */
    if (!time_of_day_take(&rest, seconds) || rest.size > 0 || date.year < 1000 || !is_valid(date))
        return false;
    int64_t day = date_to_days(date);
    parts.tm_wday = week && names_weekday(format) ? parts.tm_wday : -1;
    if (week && !find_day_of_week(week, &parts, &day))
        return false;
    *seconds += (double)(day * DATE_DAY_SECONDS - parts.tm_gmtoff +
                         (parts.tm_hour * 60 + parts.tm_min) * 60 + (week ? 0 : parts.tm_sec));
    return true;
}

double datetime_offset(struct bytes word, const char *format)
{
    struct tm parts = {0};
    struct bytes rest;
    return format && strstr(format, "%z") && parse(word, format, &parts, &rest)
               ? (double)parts.tm_gmtoff
               : time_of_day_offset(word);
}
