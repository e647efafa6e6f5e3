#include "table/reader/period_names.h"

#include "table/reader/number.h"
#include "table/reader/word.h"

enum { MOST_STEMS = 64 };

static bool is_date(struct bytes word, const struct settings *settings)
{
    struct datetime datetime;
    double seconds;
    return datetime_is_year(word) || datetime_read(word, &datetime) ||
           (settings->date_format && datetime_read_format(word, settings->date_format, &seconds));
}

struct period_name period_name_read(const char *name, const struct settings *settings)
{
    /* The World Bank's DataBank writes "1960 [YR1960]". */
    const char *code = strstr(name, " [");
    const struct bytes word = {(const uint8_t *)name, code ? (size_t)(code - name) : strlen(name)};
    struct number number;
    if (word.size == 0)
        return (struct period_name){0};
    if (is_date(word, settings) || (word_is_digit(word.data[0]) && number_read(word, '.', &number)))
        return (struct period_name){{word.data, 0}, word, is_date(word, settings)};
    /* R puts an X before a name that starts with a digit. */
    size_t stem = word.size;
    if (word.data[0] == 'X' && is_date(word_after(word, 1), settings))
        stem = 1;
    while (stem > 1 && word_is_digit(word.data[stem - 1]))
        stem--;
    const struct bytes period = word_after(word, stem);
    return (struct period_name){{word.data, stem}, period, is_date(period, settings)};
}

struct period_stem period_names_stem(const struct period_name *names, size_t count)
{
    struct period_stem stems[MOST_STEMS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < found && !bytes_equal(stems[at].text, names[i].stem))
            at++;
        if (names[i].period.size == 0 || at == MOST_STEMS)
            continue;
        if (at == found)
            stems[found++] = (struct period_stem){.text = names[i].stem, .first = i};
        stems[at].count++;
        stems[at].last = i;
    }
    struct period_stem best = {.text = bytes_of("")};
    for (size_t at = 0; at < found; at++)
        best = stems[at].count > best.count ? stems[at] : best;
    for (size_t at = 0; at < found; at++) {
        if (stems[at].first != best.first && stems[at].count > best.rival_count) {
            best.rival_count = stems[at].count;
            best.rival = stems[at].first;
        }
    }
    return best;
}

static struct bytes after_digits(struct bytes word)
{
    while (word.size > 0 && word_is_digit(word.data[0]))
        word = word_after(word, 1);
    return word;
}

bool period_name_varies_stem(const struct period_name *name, struct bytes stem)
{
    if (name->period.size == 0 || bytes_equal(name->stem, stem))
        return false;
    struct bytes own = after_digits(name->stem);
    stem = after_digits(stem);
    while (own.size > 0 && stem.size > 0 && own.data[0] == stem.data[0]) {
        own = after_digits(word_after(own, 1));
        stem = after_digits(word_after(stem, 1));
    }
    return own.size == 0 && stem.size == 0;
}
