#include "table/reader/column.h"

#include <math.h>

#include "table/date.h"
#include "table/reader/number.h"
#include "table/reader/word.h"
#include "wire/value.h"

bool column_read_format(const struct settings *settings, struct bytes word, double *seconds)
{
    struct datetime datetime;
    return datetime_read_format(word, settings->date_format, seconds) ||
           (strncmp(settings->date_format, "%Y", 2) != 0 && datetime_read(word, &datetime) &&
            (datetime.fits & 1U << DATETIME_YEAR_FIRST) && datetime_is_plain(&datetime, seconds));
}

static bool read_seconds(const struct column *column, struct bytes word, double *seconds)
{
    if (column->reading == READ_FORMAT)
        return column_read_format(column->settings, word, seconds);
    const unsigned order = column->reading - READ_YEAR_FIRST;
    struct datetime datetime;
    datetime_read(word, &datetime);
    *seconds = datetime.seconds[order];
    return datetime.fits >> order & 1;
}

/* Where a column is declared logical, 1 and 0 will do. */
static bool read_truth(struct bytes word, double *number)
{
    bool truth;
    const bool spelled = word_logical(word, &truth);
    *number = truth || word_is(word, "1");
    return spelled || word_is(word, "1") || word_is(word, "0");
}

bool column_number(const struct column *column, struct csv_cell cell, double *number)
{
    const struct bytes word = word_trim(cell.text);
    if (word.size == 0 || word_is_na(word) || settings_name_missing(column->settings, word)) {
        *number = value_na();
        return true;
    }
    if (column->type == COLUMN_LOGICAL)
        return read_truth(word, number);
    if (column->type == COLUMN_DOUBLE) {
        struct number read;
        const bool fits = number_read(word, column->reading == READ_COMMA ? ',' : '.', &read);
        *number = read.value;
        return fits;
    }
    if (!read_seconds(column, word, number))
        return false;
    if (column->type == COLUMN_DATE)
        *number /= DATE_DAY_SECONDS;
    return true;
}

double column_offset(const struct column *column, struct csv_cell cell)
{
    const struct bytes word = word_trim(cell.text);
    const double offset = datetime_offset(
        word, column->reading == READ_FORMAT ? column->settings->date_format : NULL);
    return isnan(offset) ? value_na() : offset;
}

bool column_is_missing(const struct column *column, struct csv_cell cell)
{
    if (column->label)
        return false;
    const struct settings *settings = column->settings;
    const struct bytes word = word_trim(cell.text);
    if (settings_name_missing(settings, word))
        return true;
    return !(cell.quoted && column->quotes_matter) &&
           (word.size == 0 || (word_is_na(word) && settings->na_count == 0));
}

void column_begin(const struct column *column, size_t length, struct buffer *out)
{
    const enum column_type type = column->type;
    value_begin(out,
                type == COLUMN_TEXT      ? VALUE_TEXT
                : type == COLUMN_LOGICAL ? VALUE_LOGICAL
                                         : VALUE_DOUBLE,
                length, type == COLUMN_DATE || type == COLUMN_TIME);
}

bool column_put(const struct column *column, struct csv_cell cell, struct buffer *out,
                double *number)
{
    if (column->type == COLUMN_TEXT) {
        const bool missing = column_is_missing(column, cell);
        value_put_text_item(out, missing ? bytes_of("") : cell.text,
                            missing ? TEXT_MISSING : TEXT_UTF8);
        return true;
    }
    if (!column_number(column, cell, number))
        return false;
    if (column->type == COLUMN_LOGICAL) {
        const int32_t truth = value_is_na(*number) ? VALUE_NA_INTEGER : (int32_t)*number;
        buffer_add(out, &truth, sizeof truth);
    } else {
        put_double(out, *number);
    }
    return true;
}

void column_end(const struct column *column, struct buffer *out)
{
    if (column->type == COLUMN_DATE)
        value_end_date(out);
    else if (column->type == COLUMN_TIME)
        value_end_time(out);
}
