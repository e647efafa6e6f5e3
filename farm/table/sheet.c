#include "table/sheet.h"

#include <stdlib.h>

#include "base/log.h"
#include "table/excerpt.h"
#include "table/index.h"
#include "table/word.h"

static bool read_header(struct sheet *sheet, struct row *header, struct error *error)
{
    const struct settings *settings = sheet->settings;
    rows_start(sheet->rows, sheet->layout.separator, sheet->layout.skip);
    const int status = rows_next(sheet->rows, header, error);
    if (status == 0 && settings->skip > 0)
        return error_set(error, "%s has nothing below --skip %u", settings->path, settings->skip);
    return status > 0 || (status == 0 && error_set(error, "%s is empty", settings->path));
}

static bool add_column(struct sheet *sheet, struct bytes name, size_t position, struct index *seen,
                       struct error *error)
{
    const char *path = sheet->settings->path;
    const uint32_t line = sheet->layout.skip + 1;
    if (name.size > SHEET_LONGEST_NAME)
        return error_set(error, "%s line %u: the name of column %zu is over the limit of %d bytes",
                         path, line, position + 1, SHEET_LONGEST_NAME);
    uint32_t *earlier = index_at(seen, hash_bytes(name, 0));
    if (!earlier)
        return error_memory(error);
    if (*earlier)
        return error_set(error, "%s line %u: columns %u and %zu are both named \"%s\"; rename one",
                         path, line, *earlier, position + 1, excerpt_of(name).text);
    *earlier = (uint32_t)position + 1;
    sheet->positions[sheet->count] = position;
    sheet->names[sheet->count] = strndup((const char *)name.data, name.size);
    return sheet->names[sheet->count++] || error_memory(error);
}

static bool name_columns(struct sheet *sheet, const struct row *header, bool keep_row_names,
                         struct error *error)
{
    const size_t shift = sheet->layout.hidden_corner;
    sheet->header_count = header->count + shift;
    sheet->names = calloc(sheet->header_count, sizeof *sheet->names);
    sheet->positions = calloc(sheet->header_count, sizeof *sheet->positions);
    sheet->cells = calloc(sheet->header_count, sizeof *sheet->cells);
    if (!sheet->names || !sheet->positions || !sheet->cells)
        return error_memory(error);
    struct index seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->header_count; i++) {
        struct bytes name = i < shift ? bytes_of("") : word_trim(header->cells[i - shift].text);
        if (i == 0 && name.size == 0) {
            sheet->drops_row_names = !keep_row_names;
            name = bytes_of(keep_row_names ? SHEET_ROW_NAMES : "");
        }
        if (name.size > 0) {
            ok = add_column(sheet, name, i, &seen, error);
            sheet->header_extent = i + 1;
        }
    }
    index_free(&seen);
    return ok && (sheet->count > 0 || error_set(error, "%s line %u has no column names",
                                                sheet->settings->path, header->line));
}

bool sheet_open(struct sheet *sheet, const struct settings *settings, bool keep_row_names,
                struct error *error)
{
    *sheet = (struct sheet){.settings = settings};
    sheet->rows = rows_open(settings->path, settings->encoding, error);
    struct row header;
    return sheet->rows && layout_find(sheet->rows, settings, &sheet->layout, error) &&
           read_header(sheet, &header, error) &&
           name_columns(sheet, &header, keep_row_names, error);
}

bool sheet_start(struct sheet *sheet, struct error *error)
{
    struct row header;
    return read_header(sheet, &header, error);
}

/* Extra cells pass only if they are empty and the rule: in one row alone they more likely mean
 * that an unquoted separator has pushed its cells to the right. */
static bool check_count(const struct sheet *sheet, const struct row *row, struct error *error)
{
    if (row->count >= sheet->header_extent &&
        (row->count <= sheet->header_count ||
         (row->count == sheet->layout.usual_count && row->extent <= sheet->header_extent)))
        return true;
    const bool more = row->count > sheet->header_extent;
    return error_set(
        error, "%s line %u has %zu cell%s, but the header in line %u has %zu; %s",
        sheet->settings->path, row->line, row->count, row->count == 1 ? "" : "s",
        sheet->layout.skip + 1, more ? sheet->header_count : sheet->header_extent,
        row->count == sheet->layout.usual_count ? "if that is not the header, say --skip or --sep"
        : sheet->header_count == 1 && sheet->layout.separator == ','
            ? "if the comma is decimal, say --sep ';', or else put quotes around the cell"
        : more ? "put quotes around a cell that holds the separator"
               : "complete the row or remove it");
}

static bool pick_cells(struct sheet *sheet, const struct row *row, struct error *error)
{
    size_t kept = 0;
    for (size_t i = sheet->drops_row_names; i < row->count; i++) {
        if (kept < sheet->count && sheet->positions[kept] == i)
            sheet->cells[kept++] = row->cells[i];
        else if (word_trim(row->cells[i].text).size > 0)
            return error_set(error,
                             "%s line %u: \"%s\" is in column %zu, which has no name in line %u; "
                             "name the column, or say --skip if that is not the header",
                             sheet->settings->path, row->line, excerpt_of(row->cells[i].text).text,
                             i + 1, sheet->layout.skip + 1);
    }
    return true;
}

/* Row numbers are not missed, but names may be. */
static void note_row_names(struct sheet *sheet, struct bytes first)
{
    sheet->row_names_noted = true;
    if (!word_is(first, "1") && !word_is(first, "0"))
        log_note("%s: the first column has no name, and is left out as row names (\"%s\"); to keep "
                 "it, use it in a flag as " SHEET_ROW_NAMES ", as in --key " SHEET_ROW_NAMES,
                 sheet->settings->path, excerpt_of(first).text);
}

static void watch_for_total(struct sheet *sheet, const struct row *row)
{
    const struct bytes first = row->cells[0].text;
    if (!sheet->total_line && (word_is(first, "total") || word_is(first, "grand total")))
        sheet->total_line = row->line;
    sheet->last_line = row->line;
}

void sheet_note_total(const struct sheet *sheet)
{
    if (sheet->total_line && sheet->total_line == sheet->last_line)
        log_note("warning: %s line %u looks like a row of totals, and is read like any other row",
                 sheet->settings->path, sheet->total_line);
}

int sheet_next(struct sheet *sheet, struct row *row, struct error *error)
{
    const int status = rows_next(sheet->rows, row, error);
    if (status <= 0)
        return status;
    if (!check_count(sheet, row, error))
        return -1;
    watch_for_total(sheet, row);
    if (sheet->drops_row_names && !sheet->row_names_noted && row->cells[0].text.size > 0)
        note_row_names(sheet, row->cells[0].text);
    if (row->count == sheet->count)
        return 1;
    if (!pick_cells(sheet, row, error))
        return -1;
    row->cells = sheet->cells;
    row->count = row->extent = sheet->count;
    return 1;
}

void sheet_close(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        free(sheet->names[i]);
    free(sheet->names);
    free(sheet->positions);
    free(sheet->cells);
    rows_close(sheet->rows);
}
