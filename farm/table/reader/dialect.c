#include "table/reader/dialect.h"

#include <math.h>

#include "base/log.h"
#include "table/reader/datetime.h"
#include "table/reader/number.h"
#include "table/reader/word.h"

enum { SAMPLE_ROWS = 200, SAMPLE_BYTES = 4 << 20 };

static const char SEPARATORS[] = ",;\t|";

/* What a row looks like under one separator. */
struct shape {
    uint32_t line;
    size_t count, extent, filled;
    size_t values;  /* numbers, dates and NA */
    size_t periods; /* those of them that could name a column: years and dates */
    size_t unsplit; /* other cells, unquoted, that hold another separator */
    bool after_gap, comment;
    bool corner; /* the first cell is empty */
    bool first_row_name;
    bool dated;  /* the first cell is a year or a date */
    bool worded; /* the first cell starts with a letter and has no digit */
};

struct sample {
    char separator;
    struct shape rows[SAMPLE_ROWS];
    size_t count;
    size_t header;
    size_t fitting; /* rows below the header that have its columns */
    size_t unsplit;
};

static void measure_cell(struct csv_cell cell, struct shape *shape)
{
    const struct bytes word = word_trim(cell.text);
    struct number number;
    struct datetime datetime;
    if (word.size == 0)
        return;
    shape->filled++;
    if (number_read(word, '.', &number) || number_read(word, ',', &number)) {
        shape->values += isfinite(number.value) != 0;
        shape->periods += word.size == 4 && number.value >= 1800 && number.value < 2200;
    } else if (datetime_read(word, &datetime)) {
        shape->values++;
        shape->periods++;
    } else if (word_is_na(word)) {
        shape->values++;
    } else if (!cell.quoted) {
        for (const char *other = SEPARATORS; *other; other++)
            shape->unsplit += memchr(word.data, *other, word.size) != NULL;
    }
}

static void measure_first_cell(struct bytes word, struct shape *shape)
{
    struct datetime datetime;
    shape->dated = datetime_is_year(word) || datetime_read(word, &datetime);
    shape->worded =
        word.size > 0 && (word_is_letter(word.data[0]) || word.data[0] > 127) && !word_is_na(word);
    for (size_t i = 0; shape->worded && i < word.size; i++)
        shape->worded = !word_is_digit(word.data[i]);
}

static void take_sample(struct rows *rows, uint32_t skip, struct sample *sample)
{
    struct error ignored;
    struct csv_row row;
    rows_start(rows, sample->separator, skip);
    for (size_t bytes = 0; sample->count < SAMPLE_ROWS && bytes < SAMPLE_BYTES &&
                           rows_next(rows, &row, &ignored) > 0;) {
        const struct csv_cell first = row.cells[0];
        struct shape *shape = &sample->rows[sample->count++];
        *shape = (struct shape){
            .line = row.line,
            .count = row.count,
            .extent = row.extent,
            .after_gap = row.after_gap,
            .comment = first.text.size > 0 && first.text.data[0] == '#',
            .corner = first.text.size == 0,
            .first_row_name = first.quoted && bytes_equal(first.text, bytes_of("1")),
        };
        measure_first_cell(word_trim(first.text), shape);
        for (size_t i = 0; i < row.count; i++) {
            measure_cell(row.cells[i], shape);
            bytes += row.cells[i].text.size + 1;
        }
    }
}

static bool could_be_names(const struct shape *row)
{
    return row->values == 0 || (row->periods == row->values && row->periods >= 2);
}

static size_t count_fitting(const struct sample *sample, size_t header)
{
    const size_t columns = sample->rows[header].extent;
    size_t count = 0;
    for (size_t i = header + 1; i < sample->count; i++)
        count += sample->rows[i].count >= columns && sample->rows[i].extent <= columns;
    return count;
}

/* Whether all rows above `at` are titles. To take the true header for one would lose it and the
 * first task, so the less a row looks like a title, the more evidence is needed. */
static bool is_header_below_titles(const struct sample *sample, size_t at)
{
    const struct shape *header = &sample->rows[at];
    const struct shape *below = header + 1;
    if (!could_be_names(header) || count_fitting(sample, at) * 2 < sample->count - at - 1)
        return false;
    const bool unlike_data = below->values - below->periods > 0 || below->values > header->values;
    const bool set_apart = header->after_gap && !below->after_gap;
    /* One column of text, such as "name" above "Smith, John" or "pattern" above "a|b". */
    const bool could_be_prose =
        sample->separator == '|' || (sample->separator == ',' && header->filled == 2);
    for (const struct shape *row = sample->rows; row < header; row++) {
        const size_t columns = row->filled + (row->corner && row->count == row->filled + 1);
        const bool narrower = columns < header->filled + header->corner && header->filled > 1;
        const bool alone = narrower && columns == 1;
        bool title;
        if (unlike_data)
            title = narrower || row->comment || (at == 1 && (set_apart || !could_be_names(row)));
        else if (set_apart)
            title = narrower || (row->comment && row->count != header->count);
        else
            title = alone && (row->count > 1 || row->comment || !could_be_prose);
        if (!title)
            return false;
    }
    return true;
}

static bool has_hidden_corner(const struct sample *sample)
{
    const struct shape *header = &sample->rows[sample->header];
    return sample->header + 1 < sample->count && !header->corner && header[1].first_row_name &&
           header[1].count == header->count + 1 && header[1].extent == header[1].count;
}

static void study(struct rows *rows, const struct settings *settings, struct sample *sample)
{
    take_sample(rows, settings->skip, sample);
    for (size_t at = 1; !settings->has_skip && at + 1 < sample->count; at++)
        if (is_header_below_titles(sample, at))
            sample->header = at;
    sample->fitting = count_fitting(sample, sample->header);
    for (size_t i = sample->header; i < sample->count; i++)
        sample->unsplit += sample->rows[i].unsplit;
}

static bool splits_header(const struct sample *sample)
{
    return sample->rows[sample->header].count > 1 || has_hidden_corner(sample);
}

/* Positive if `a` explains the file better than `b`. */
static int compare(const struct sample *a, const struct sample *b)
{
    if (splits_header(a) != splits_header(b))
        return splits_header(a) ? 1 : -1;
    /* One column. Commas in most rows, all within numbers, are decimal; a few are ragged rows. */
    if (!splits_header(a))
        return a->separator == ';' && a->unsplit == 0 && a->fitting >= 2 * b->fitting &&
                       a->fitting > b->fitting
                   ? 1
                   : -1;
    if (a->fitting != b->fitting)
        return a->fitting > b->fitting ? 1 : -1;
    return (a->unsplit < b->unsplit) - (a->unsplit > b->unsplit);
}

static const char *flag_value(char separator)
{
    return separator == ',' ? "," : separator == ';' ? "';'" : separator == '|' ? "'|'" : "tab";
}

static bool choose_separator(struct rows *rows, const struct settings *settings,
                             struct sample *best, struct error *error)
{
    *best = (struct sample){.separator = settings->separator};
    if (!best->separator)
        best->separator = ',';
    study(rows, settings, best);
    char rival = '\0';
    for (const char *next = SEPARATORS + 1; !settings->separator && *next; next++) {
        struct sample sample = {.separator = *next};
        study(rows, settings, &sample);
        const int order = compare(&sample, best);
        if (order > 0) {
            *best = sample;
            rival = '\0';
        } else if (order == 0 && sample.fitting > 0) {
            rival = *next;
        }
    }
    return !rival || error_set(error, "%s: two separators fit its rows; say --sep %s or --sep %s",
                               settings->path, flag_value(best->separator), flag_value(rival));
}

/* The count of cells that more than half of the rows below the header have, or 0. */
static size_t usual_count(const struct sample *sample)
{
    for (size_t i = sample->header + 1; i < sample->count; i++) {
        size_t same = 0;
        for (size_t j = i; j < sample->count; j++)
            same += sample->rows[j].count == sample->rows[i].count;
        if (same * 2 > sample->count - sample->header - 1)
            return sample->rows[i].count;
    }
    return 0;
}

/* Rows such as "Unit,Index" above a first column of dates. One of them must hold a word beside its
 * name, or they could be data whose dates are mistyped. */
static uint32_t find_last_fact(const struct sample *sample)
{
    size_t at = sample->header + 1;
    bool words = false;
    for (; at < sample->count && sample->rows[at].worded; at++)
        words |= sample->rows[at].filled > sample->rows[at].values + 1;
    for (size_t i = at; words && i < sample->count; i++)
        words = sample->rows[i].dated;
    return words && at + 1 < sample->count ? sample->rows[at - 1].line : 0;
}

bool dialect_find(struct rows *rows, const struct settings *settings, struct dialect *dialect,
                  struct error *error)
{
    struct sample sample;
    if (!choose_separator(rows, settings, &sample, error))
        return false;
    const struct shape *header = &sample.rows[sample.header];
    *dialect = (struct dialect){sample.separator, sample.count ? header->line - 1 : settings->skip,
                                usual_count(&sample), has_hidden_corner(&sample),
                                settings->one_series ? find_last_fact(&sample) : 0};
    if (sample.header > 0)
        log_note("%s: the column names are taken from line %u, below a title; --skip overrides",
                 settings->path, header->line);
    if (dialect->last_fact > 0)
        log_note("%s: lines %u to %u hold facts about the data, and are left out", settings->path,
                 header[1].line, dialect->last_fact);
    if (!settings->separator && sample.separator == ';' && !splits_header(&sample))
        log_note("%s is read as one column with decimal commas; --sep overrides", settings->path);
    if (settings->has_skip || could_be_names(header))
        return true;
    if (header->values == header->filled)
        return error_set(error,
                         "%s line %u holds values, not column names; add a line of names above it, "
                         "or say --skip %u if these are the names",
                         settings->path, header->line, dialect->skip);
    if (!settings->wide && sample.count > 1 && header->values >= header[1].values)
        log_note("warning: %s line %u is taken as the column names, but looks like data",
                 settings->path, header->line);
    return true;
}
