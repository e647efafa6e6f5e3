#include "table/reader/settings.h"

#include <stdlib.h>

#include "base/units.h"
#include "table/reader/rows.h"
#include "table/reader/word.h"

/* The mark that `text` is or names, or 0. */
static char read_mark(const char *text)
{
    static const struct {
        const char *name;
        char mark;
    } names[] = {{"tab", '\t'},  {"\\t", '\t'}, {"comma", ','}, {"semicolon", ';'},
                 {"space", ' '}, {"pipe", '|'}, {"point", '.'}, {"dot", '.'}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (word_is(bytes_of(text), names[i].name))
            return names[i].mark;
    if (strlen(text) != 1 || (uint8_t)text[0] > 127 || strchr("\"\r\n", text[0]))
        return '\0';
    return text[0];
}

static bool copy_text(char **into, const char *text, struct error *error)
{
    *into = text ? strdup(text) : NULL;
    return *into || !text || error_memory(error);
}

static bool read_date_format(struct settings *settings, const char *text, struct error *error)
{
    static const char *const orders[] = {[DATETIME_YEAR_FIRST] = "ymd",
                                         [DATETIME_DAY_FIRST] = "dmy",
                                         [DATETIME_MONTH_FIRST] = "mdy"};
    static const char *const years[] = {"%Y", "%y", "%F", "%D", "%G", "%g"};
    for (enum datetime_order order = 0; order < DATETIME_ORDERS; order++) {
        if (word_is(bytes_of(text), orders[order])) {
            settings->has_date_order = true;
            settings->date_order = order;
            return true;
        }
    }
    for (size_t i = 0; i < sizeof years / sizeof *years; i++)
        if (strstr(text, years[i]))
            return copy_text(&settings->date_format, text, error);
    return error_set(error,
                     "--date-format %s: expected dmy, mdy, ymd, or a format with a year, such as "
                     "%%d/%%m/%%Y",
                     text);
}

static bool copy_na(struct settings *settings, const struct table_options *options,
                    struct error *error)
{
    settings->na = calloc(options->na_count + 1, sizeof *settings->na);
    if (!settings->na)
        return error_memory(error);
    for (size_t i = 0; i < options->na_count; i++)
        if (!copy_text(&settings->na[settings->na_count++], options->na[i], error))
            return false;
    return true;
}

bool settings_read(struct settings *settings, const struct table_options *options,
                   struct error *error)
{
    *settings = (struct settings){.has_skip = options->skip != NULL,
                                  .wide = options->wide,
                                  .one_series = options->series && !options->by && !options->wide};
    if (options->separator) {
        settings->separator = read_mark(options->separator);
        if (!settings->separator)
            return error_set(error, "--sep %s: expected one character, such as ';', or tab",
                             options->separator);
    }
    if (options->decimal) {
        settings->decimal = read_mark(options->decimal);
        if (settings->decimal != '.' && settings->decimal != ',')
            return error_set(error, "--decimal %s: expected . or ,", options->decimal);
    }
    uint64_t skip = 0;
    if (options->skip && (!units_parse_count(options->skip, &skip) || skip > ROWS_MOST_LINES))
        return error_set(error, "--skip %s: expected the number of lines above the column names",
                         options->skip);
    settings->skip = (uint32_t)skip;
    return (!options->date_format || read_date_format(settings, options->date_format, error)) &&
           copy_text(&settings->path, options->path, error) &&
           copy_text(&settings->encoding, options->encoding, error) &&
           copy_na(settings, options, error);
}

void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < settings->na_count; i++)
        free(settings->na[i]);
    free(settings->na);
    free(settings->path);
    free(settings->encoding);
    free(settings->date_format);
}
