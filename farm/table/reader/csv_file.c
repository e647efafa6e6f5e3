#include "table/reader/csv_file.h"

#include <stdlib.h>

#include "base/hash_map.h"
#include "base/log.h"
#include "table/reader/excerpt.h"
#include "table/reader/word.h"

static bool read_header(struct csv_file *csv, struct csv_row *header, struct error *error)
{
    const struct settings *settings = csv->settings;
    rows_start(csv->rows, csv->dialect.separator, csv->dialect.skip);
    const int status = rows_next(csv->rows, header, error);
    if (status == 0 && settings->skip > 0)
        return error_set(error, "%s has nothing below --skip %u", settings->path, settings->skip);
    return status > 0 || (status == 0 && error_set(error, "%s is empty", settings->path));
}

static bool add_column(struct csv_file *csv, struct bytes name, size_t position,
                       struct hash_map *seen, struct error *error)
{
    const char *path = csv->settings->path;
    const uint32_t line = csv->dialect.skip + 1;
    if (name.size > CSV_FILE_LONGEST_NAME)
        return error_set(error, "%s line %u: the name of column %zu is over the limit of %d bytes",
                         path, line, position + 1, CSV_FILE_LONGEST_NAME);
    uint32_t *earlier = hash_map_at(seen, hash_bytes(name, 0));
    if (!earlier)
        return error_memory(error);
    if (*earlier)
        return error_set(error, "%s line %u: columns %u and %zu are both named \"%s\"; rename one",
                         path, line, *earlier, position + 1, excerpt_of(name).text);
    *earlier = (uint32_t)position + 1;
    csv->positions[csv->count] = position;
    csv->names[csv->count] = strndup((const char *)name.data, name.size);
    return csv->names[csv->count++] || error_memory(error);
}

static bool name_columns(struct csv_file *csv, const struct csv_row *header, bool keep_row_names,
                         struct error *error)
{
    const size_t shift = csv->dialect.hidden_corner;
    csv->header_count = header->count + shift;
    csv->names = calloc(csv->header_count, sizeof *csv->names);
    csv->positions = calloc(csv->header_count, sizeof *csv->positions);
    csv->cells = calloc(csv->header_count, sizeof *csv->cells);
    if (!csv->names || !csv->positions || !csv->cells)
        return error_memory(error);
    struct hash_map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < csv->header_count; i++) {
        struct bytes name = i < shift ? bytes_of("") : word_trim(header->cells[i - shift].text);
        if (i == 0 && name.size == 0) {
            csv->drops_row_names = !keep_row_names;
            name = bytes_of(keep_row_names ? CSV_FILE_ROW_NAMES : "");
        }
        if (name.size > 0) {
            ok = add_column(csv, name, i, &seen, error);
            csv->header_extent = i + 1;
        }
    }
    hash_map_free(&seen);
    return ok && (csv->count > 0 || error_set(error, "%s line %u has no column names",
                                              csv->settings->path, header->line));
}

bool csv_file_open(struct csv_file *csv, const struct settings *settings, bool keep_row_names,
                   struct error *error)
{
    *csv = (struct csv_file){.settings = settings};
    csv->rows = rows_open(settings->path, settings->encoding, error);
    struct csv_row header;
    return csv->rows && dialect_find(csv->rows, settings, &csv->dialect, error) &&
           read_header(csv, &header, error) && name_columns(csv, &header, keep_row_names, error);
}

bool csv_file_start(struct csv_file *csv, struct error *error)
{
    struct csv_row header;
    return read_header(csv, &header, error);
}

/* Extra cells pass only if they are empty and the rule: in one row alone they more likely mean
 * that an unquoted separator has pushed its cells to the right. */
static bool check_count(const struct csv_file *csv, const struct csv_row *row, struct error *error)
{
    if ((row->count >= csv->header_extent || csv->short_rows) &&
        (row->count <= csv->header_count ||
         (row->count == csv->dialect.usual_count && row->extent <= csv->header_extent)))
        return true;
    const bool more = row->count > csv->header_extent;
    return error_set(
        error, "%s line %u has %zu cell%s, but the header in line %u has %zu; %s",
        csv->settings->path, row->line, row->count, row->count == 1 ? "" : "s",
        csv->dialect.skip + 1, more ? csv->header_count : csv->header_extent,
        row->count == csv->dialect.usual_count ? "if that is not the header, say --skip or --sep"
        : csv->header_count == 1 && csv->dialect.separator == ','
            ? "if the comma is decimal, say --sep ';', or else put quotes around the cell"
        : more ? "put quotes around a cell that holds the separator"
               : "complete the row or remove it");
}

static bool pick_cells(struct csv_file *csv, const struct csv_row *row, struct error *error)
{
    size_t kept = 0;
    for (size_t i = csv->drops_row_names; i < row->count; i++) {
        if (kept < csv->count && csv->positions[kept] == i)
            csv->cells[kept++] = row->cells[i];
        else if (word_trim(row->cells[i].text).size > 0)
            return error_set(error,
                             "%s line %u: \"%s\" is in column %zu, which has no name in line %u; "
                             "name the column, or say --skip if that is not the header",
                             csv->settings->path, row->line, excerpt_of(row->cells[i].text).text,
                             i + 1, csv->dialect.skip + 1);
    }
    while (kept < csv->count)
        csv->cells[kept++] = (struct csv_cell){bytes_of(""), false};
    return true;
}

/* Row numbers are not missed, but names may be. */
static void note_row_names(struct csv_file *csv, struct bytes first)
{
    csv->row_names_noted = true;
    if (!word_is(first, "1") && !word_is(first, "0"))
        log_note("%s: the first column has no name, and is left out as row names (\"%s\"); to keep "
                 "it, use it in a flag as " CSV_FILE_ROW_NAMES ", as in --key " CSV_FILE_ROW_NAMES,
                 csv->settings->path, excerpt_of(first).text);
}

static void watch_for_total(struct csv_file *csv, const struct csv_row *row)
{
    const struct bytes first = row->cells[0].text;
    if (!csv->total_line && (word_is(first, "total") || word_is(first, "grand total")))
        csv->total_line = row->line;
    csv->last_line = row->line;
}

void csv_file_note_total(const struct csv_file *csv)
{
    if (csv->total_line && csv->total_line == csv->last_line)
        log_note("warning: %s line %u looks like a row of totals, and is read like any other row",
                 csv->settings->path, csv->total_line);
}

int csv_file_next(struct csv_file *csv, struct csv_row *row, struct error *error)
{
    int status = rows_next(csv->rows, row, error);
    while (status > 0 && row->line <= csv->dialect.last_fact)
        status = rows_next(csv->rows, row, error);
    if (status <= 0)
        return status;
    if (!check_count(csv, row, error))
        return -1;
    watch_for_total(csv, row);
    if (csv->drops_row_names && !csv->row_names_noted && row->cells[0].text.size > 0)
        note_row_names(csv, row->cells[0].text);
    if (row->count == csv->count && row->count == csv->header_extent)
        return 1;
    if (!pick_cells(csv, row, error))
        return -1;
    row->cells = csv->cells;
    row->count = row->extent = csv->count;
    return 1;
}

void csv_file_close(struct csv_file *csv)
{
    for (size_t i = 0; i < csv->count; i++)
        free(csv->names[i]);
    free(csv->names);
    free(csv->positions);
    free(csv->cells);
    rows_close(csv->rows);
}
