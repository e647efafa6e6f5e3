#include "table/moment.h"

#include "table/date.h"
#include "table/word.h"

bool moment_read(struct bytes word, struct moment *moment)
{
    int parts[3] = {0};
    if (word.size != 10)
        return false;
    for (size_t i = 0, part = 0; i < word.size; i++) {
        if (i == 4 || i == 7 ? word.data[i] != '-' : !word_is_digit(word.data[i]))
            return false;
        if (i == 4 || i == 7)
            part++;
        else
            parts[part] = parts[part] * 10 + (word.data[i] - '0');
    }
    const struct date date = {parts[0], parts[1], parts[2]};
    if (date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > date_month_length(date.year, date.month))
        return false;
    const double seconds = (double)date_to_days(date) * DATE_DAY_SECONDS;
    *moment = (struct moment){.fits = 7, .seconds = {seconds, seconds, seconds}};
    return true;
}

bool moment_is_plain(const struct moment *moment, double *seconds)
{
    *seconds = moment->seconds[MOMENT_YEAR_FIRST];
    return true;
}
