#include "table/reader/time_of_day.h"

#include <math.h>

#include "table/date.h"
#include "table/reader/word.h"

static bool take_sixtieths(struct bytes *word, int largest, int *value)
{
    return word_take_digits(word, 2, value) == 2 && *value <= largest;
}

static double take_fraction(struct bytes *word)
{
    if (word->size < 2 || !word_is_digit(word->data[1]) ||
        !(word_take(word, ".") || word_take(word, ",")))
        return 0;
    int digits;
    double scale = 1;
    for (size_t size = word_take_digits(word, 9, &digits); size > 0; size--)
        scale *= 10;
    return digits / scale;
}

static bool take_half_day(struct bytes *word, int *hour)
{
    word_take(word, " ");
    word_take(word, "\u202f");
    const bool after_noon = word_take(word, "PM") || word_take(word, "pm");
    if (!after_noon && !word_take(word, "AM") && !word_take(word, "am"))
        return true;
    const bool valid = *hour <= 12;
    *hour = *hour % 12 + (after_noon ? 12 : 0);
    return valid;
}

/* Names such as CST mean several offsets, and are not read. */
static bool read_zone(struct bytes word, int *offset)
{
    *offset = 0;
    word_take(&word, " ");
    if (word.size == 0 || word_is(word, "z") || word_is(word, "utc") || word_is(word, "gmt"))
        return true;
    const bool west = word_take(&word, "-");
    int hours;
    int minutes = 0;
    if ((!west && !word_take(&word, "+")) || !take_sixtieths(&word, 14, &hours))
        return false;
    if ((word_take(&word, ":") || word.size > 0) && !take_sixtieths(&word, 59, &minutes))
        return false;
    *offset = (west ? -60 : 60) * (hours * 60 + minutes);
    return word.size == 0;
}

static bool read_clock(struct bytes word, double *seconds, double *stated_offset)
{
    int hour;
    int minute;
    int second = 0;
    int offset;
    double fraction = 0;
    if (!word_take_digits(&word, 2, &hour) || !word_take(&word, ":") ||
        !take_sixtieths(&word, 59, &minute))
        return false;
    if (word_take(&word, ":")) {
        if (!take_sixtieths(&word, 60, &second))
            return false;
        fraction = take_fraction(&word);
    }
    if (!take_half_day(&word, &hour) || !read_zone(word, &offset))
        return false;
    const int whole = (hour * 60 + minute) * 60 + second;
    *seconds = whole - offset + fraction;
    *stated_offset = word_trim(word).size > 0 ? (double)offset : NAN;
    return whole <= DATE_DAY_SECONDS;
}

static bool take_clock(struct bytes *word, double *seconds, double *offset)
{
    *offset = NAN;
    *seconds = 0;
    const uint8_t *colon = memchr(word->data, ':', word->size);
    if (!colon)
        return true;
    size_t start = (size_t)(colon - word->data);
    while (start > 0 && word_is_digit(word->data[start - 1]))
        start--;
    const struct bytes clock = word_after(*word, start);
    word->size = start;
    if (!word_take_last(word, "T") && !word_take_last(word, " "))
        return false;
    *word = word_trim(*word);
    word_take_last(word, ",");
    return read_clock(clock, seconds, offset);
}

bool time_of_day_take(struct bytes *word, double *seconds)
{
    double offset;
    return take_clock(word, seconds, &offset);
}

double time_of_day_offset(struct bytes word)
{
    double seconds;
    double offset;
    return word.size > 0 && take_clock(&word, &seconds, &offset) ? offset : NAN;
}
