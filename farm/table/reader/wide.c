#include "table/reader/wide.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/names.h"
#include "base/units.h"
#include "table/reader/excerpt.h"
#include "table/reader/number.h"
#include "table/reader/period_names.h"
#include "table/reader/schema.h"
#include "table/reader/word.h"

enum { LEAST_DATED = 2, LEAST_NUMBERED = 4 };

struct wide_period {
    size_t column;
    struct bytes text;
    char step[24];
};

static struct period_name *read_names(const struct csv_file *csv)
{
    struct period_name *names = calloc(csv->count, sizeof *names);
    for (size_t i = 0; names && i < csv->count; i++)
        names[i] = period_name_read(csv->names[i], csv->settings);
    return names;
}

static struct excerpt name_of(const struct csv_file *csv, size_t column)
{
    return excerpt_of(bytes_of(csv->names[column]));
}

static bool is_absent(const struct wide *wide, struct csv_cell cell)
{
    const struct bytes word = word_trim(cell.text);
    return word.size == 0 || word_is_na(word) || settings_name_missing(wide->csv->settings, word);
}

static bool find_named_labels(struct wide *wide, struct period_name *names, struct error *error)
{
    const struct csv_file *csv = wide->csv;
    struct schema schema;
    const bool ok = schema_make(&schema, (const char *const *)csv->names, csv->count, csv->settings,
                                &(struct table_options){.by = wide->options.by}, error);
    for (size_t i = 0; ok && i < schema.label_count; i++) {
        wide->labels[wide->label_count++] = schema.labels[i];
        names[schema.labels[i]].period.size = 0;
    }
    schema_free(&schema);
    return ok;
}

/* M4 calls its column of names V1, and the periods V2 and on. Its rows differ in length. */
static bool look_at_first_row(struct wide *wide, struct period_name *names, struct error *error)
{
    struct csv_file *csv = wide->csv;
    const struct period_stem stem = period_names_stem(names, csv->count);
    if (stem.count == 0 || names[stem.first].dated)
        return true;
    csv->short_rows = true;
    struct csv_row row;
    struct number number;
    const int status = csv_file_next(csv, &row, error);
    if (status > 0 && stem.text.size > 0 && !is_absent(wide, row.cells[stem.first]) &&
        word_is_letter(word_trim(row.cells[stem.first].text).data[0]) &&
        !number_read(word_trim(row.cells[stem.first].text), '.', &number))
        names[stem.first].period.size = 0;
    return status >= 0;
}

static void add_period(struct wide *wide, size_t column, const struct period_name *name)
{
    struct wide_period *period = &wide->periods[wide->period_count++];
    *period = (struct wide_period){.column = column, .text = name->period};
    /* R's names for nameless columns count the labels too. */
    if (bytes_equal(name->stem, bytes_of("V"))) {
        snprintf(period->step, sizeof period->step, "%zu", wide->period_count);
        period->text = bytes_of(period->step);
    }
}

static bool is_label(const struct wide *wide, size_t column)
{
    for (size_t i = 0; i < wide->label_count; i++)
        if (wide->labels[i] == column)
            return true;
    return false;
}

/* The columns before the periods, or failing that all others. Row names count only if no other
 * column stands before the periods. */
static void find_unnamed_labels(struct wide *wide, const struct period_name *names,
                                const struct period_stem *stem)
{
    const bool row_names = stem->first > 1 && strcmp(wide->csv->names[0], CSV_FILE_ROW_NAMES) == 0;
    for (size_t i = row_names; i < (stem->first > 0 ? stem->first : wide->csv->count); i++)
        if (!period_name_has_stem(&names[i], stem->text))
            wide->labels[wide->label_count++] = i;
}

static bool check_stems(const struct csv_file *csv, const struct period_name *names,
                        const struct period_stem *stem, struct error *error)
{
    for (size_t i = 0; i < csv->count; i++)
        if (period_name_varies_stem(&names[i], stem->text))
            return error_set(error,
                             "--wide: columns %s and %s of %s seem to be named by dates of an "
                             "unknown form; say --date-format, as in %%Y.%%m or %%m.%%d.%%y",
                             name_of(csv, stem->first).text, name_of(csv, i).text,
                             csv->settings->path);
    return true;
}

/* Periods are sorted by their numbers, which would put January's week 1 before December's week 52.
 */
static bool check_numbering(const struct wide *wide, struct error *error)
{
    struct number first = {0}, before = {0}, number = {0};
    size_t falls = 0, fall = 0;
    for (size_t i = 0; i < wide->period_count; i++, before = number) {
        if (!number_read(wide->periods[i].text, '.', &number))
            return true;
        if (i == 0)
            first = number;
        else if (number.value < before.value && falls++ == 0)
            fall = i;
    }
    if (falls != 1 || wide->period_count == 2 || number.value >= first.value)
        return true;
    return error_set(error,
                     "--wide: the numbers of the periods in %s start again from column %s to %s; "
                     "name the columns by their dates, or number them in the order of time",
                     wide->csv->settings->path,
                     name_of(wide->csv, wide->periods[fall - 1].column).text,
                     name_of(wide->csv, wide->periods[fall].column).text);
}

static bool find_periods(struct wide *wide, const struct period_name *names, struct error *error)
{
    const struct csv_file *csv = wide->csv;
    const char *path = csv->settings->path;
    const struct period_stem stem = period_names_stem(names, csv->count);
    if (stem.count == 0)
        return error_set(error,
                         "--wide: no column of %s is named by a period in line %u, as in 2024, "
                         "2024-01-31 or d_1; say --date-format or --skip, or leave --wide out",
                         path, csv->dialect.skip + 1);
    if (!check_stems(csv, names, &stem, error))
        return false;
    if (stem.rival_count > 1 && stem.rival_count * 2 >= stem.count)
        return error_set(error,
                         "--wide: %s has two sets of periods, from %s and from %s; keep one, or "
                         "name the columns by their dates",
                         path, name_of(csv, stem.first).text, name_of(csv, stem.rival).text);
    if (!wide->options.by)
        find_unnamed_labels(wide, names, &stem);
    size_t others = 0;
    size_t other = 0;
    for (size_t i = stem.first; i < csv->count; i++) {
        if (period_name_has_stem(&names[i], stem.text))
            add_period(wide, i, &names[i]);
        else if (!is_label(wide, i) && others++ == 0)
            other = i;
    }
    if (!names[stem.first].dated && !check_numbering(wide, error))
        return false;
    log_note("%s: the periods are the columns from %s to %s", path, name_of(csv, stem.first).text,
             name_of(csv, stem.last).text);
    if (others > 0)
        log_note("%s: column %s%s left out, as no period", path, name_of(csv, other).text,
                 others > 1 ? " and others are" : " is");
    return true;
}

static bool name_columns(struct wide *wide, bool dated, struct error *error)
{
    struct table_options *options = &wide->options;
    for (size_t i = 0; i < wide->label_count; i++)
        wide->names[wide->count++] = wide->csv->names[wide->labels[i]];
    if (wide->count == 0)
        wide->names[wide->count++] = "row";
    for (size_t i = 0; i < wide->count; i++)
        buffer_printf(&wide->by, "%s%s", i > 0 ? "," : "", wide->names[i]);
    options->by = buffer_text(&wide->by);
    options->order = options->order ? options->order : dated ? "period" : "step";
    options->value = options->value ? options->value : "value";
    for (size_t i = 0; i < 2; i++) {
        const char *name = i ? options->value : options->order;
        if (names_find(wide->names, wide->count, name) != NAME_ABSENT)
            return error_set(error,
                             "--wide: the name \"%s\" is taken; give the %s another with --%s",
                             name, i ? "values" : "periods", i ? "value" : "order");
        wide->names[wide->count++] = name;
    }
    return !wide->by.failed || error_memory(error);
}

static bool assign_columns(struct wide *wide, struct period_name *names, struct error *error)
{
    if (!find_named_labels(wide, names, error) || !look_at_first_row(wide, names, error) ||
        !find_periods(wide, names, error))
        return false;
    return name_columns(wide, names[wide->periods[0].column].dated, error);
}

bool wide_open(struct wide *wide, struct csv_file *csv, const struct table_options *options,
               struct error *error)
{
    *wide = (struct wide){.options = *options, .csv = csv};
    wide->names = calloc(csv->count + 3, sizeof *wide->names);
    wide->cells = calloc(csv->count + 3, sizeof *wide->cells);
    wide->labels = calloc(csv->count, sizeof *wide->labels);
    wide->periods = calloc(csv->count, sizeof *wide->periods);
    struct period_name *names = read_names(csv);
    const bool ok = wide->names && wide->cells && wide->labels && wide->periods && names
                        ? assign_columns(wide, names, error)
                        : error_memory(error);
    free(names);
    return ok;
}

bool wide_start(struct wide *wide, struct error *error)
{
    wide->next = wide->end = 0;
    wide->rows = wide->empty_rows = 0;
    return csv_file_start(wide->csv, error);
}

static struct csv_cell cell_at(const struct wide *wide, size_t period)
{
    return wide->row.cells[wide->periods[period].column];
}

static void begin_row(struct wide *wide)
{
    wide->next = 0;
    wide->end = wide->period_count;
    while (wide->end > 0 && is_absent(wide, cell_at(wide, wide->end - 1)))
        wide->end--;
    while (wide->next < wide->end && is_absent(wide, cell_at(wide, wide->next)))
        wide->next++;
    if (wide->end == 0 && wide->empty_rows++ == 0)
        wide->first_empty_line = wide->row.line;
    snprintf(wide->number, sizeof wide->number, "%u", ++wide->rows);
    wide->cells[0] = (struct csv_cell){bytes_of(wide->number), false};
    for (size_t i = 0; i < wide->label_count; i++)
        wide->cells[i] = wide->row.cells[wide->labels[i]];
}

static int end_pass(struct wide *wide, struct error *error)
{
    const char *path = wide->csv->settings->path;
    if (wide->rows > 0 && wide->empty_rows == wide->rows)
        return error_set(error, "%s has no value below its periods", path), -1;
    if (wide->empty_rows > 0 && !wide->noted)
        log_note("warning: %s: %s row%s no value and %s left out (%sline %u)", path,
                 units_count(wide->empty_rows).text, wide->empty_rows == 1 ? " has" : "s have",
                 wide->empty_rows == 1 ? "is" : "are", wide->empty_rows == 1 ? "" : "first in ",
                 wide->first_empty_line);
    wide->noted = true;
    return 0;
}

int wide_next(struct wide *wide, struct csv_row *row, struct error *error)
{
    while (wide->next == wide->end) {
        const int status = csv_file_next(wide->csv, &wide->row, error);
        if (status <= 0)
            return status < 0 ? status : end_pass(wide, error);
        begin_row(wide);
    }
    while (wide->options.absent_blanks && word_trim(cell_at(wide, wide->next).text).size == 0)
        wide->next++;
    wide->cells[wide->count - 2] = (struct csv_cell){wide->periods[wide->next].text, false};
    wide->cells[wide->count - 1] = cell_at(wide, wide->next++);
    *row = (struct csv_row){wide->cells, wide->count, wide->count, wide->row.line, false};
    return 1;
}

struct cell_place wide_place(const struct wide *wide, size_t cell)
{
    if (cell < wide->count - 2)
        return (struct cell_place){wide->row.line, wide->names[cell]};
    return (struct cell_place){cell == wide->count - 2 ? wide->csv->dialect.skip + 1
                                                       : wide->row.line,
                               wide->csv->names[wide->periods[wide->next - 1].column]};
}

void wide_close(struct wide *wide)
{
    free(wide->names);
    free(wide->cells);
    free(wide->labels);
    free(wide->periods);
    buffer_free(&wide->by);
}

bool wide_advise(const struct csv_file *csv, struct error *error)
{
    struct period_name *names = read_names(csv);
    if (!names)
        return false;
    const struct period_stem stem = period_names_stem(names, csv->count);
    const bool wide =
        stem.count > 0 && stem.count >= (names[stem.first].dated ? LEAST_DATED : LEAST_NUMBERED);
    free(names);
    if (!wide)
        return false;
    const struct error cause = *error;
    error_set(error,
              "%s seems to have periods across its columns, from %s to %s; say --wide if each row "
              "is a series%s%.600s",
              csv->settings->path, name_of(csv, stem.first).text, name_of(csv, stem.last).text,
              *cause.text ? ". If not: " : "", cause.text);
    return true;
}
