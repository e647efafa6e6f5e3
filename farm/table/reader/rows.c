#include "table/reader/rows.h"

#include <csv.h>
#include <stdlib.h>

#include "table/reader/source.h"
#include "table/reader/word.h"

/* libcsv reports neither lines nor which cells were quoted, and cannot be paused. So it is fed up
 * to each line end and each quote, where its state can be read. */

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI };

struct rows {
    const char *path;
    struct source *source;
    struct csv_parser parser;
    struct pass {
        struct bytes rest; /* of the source's piece */
        uint32_t skip;
        uint32_t line;
        uint32_t row_line;
        uint32_t quote_line; /* where the current cell's quote opened, or 0 */
        bool after_return;
        bool has_line_feeds;
        bool row_done;
        bool cell_too_large;
        bool ended;
    } pass;
    struct buffer text;  /* of the row's cells, one after another */
    struct buffer cells; /* struct csv_cell */
    size_t count;
};

struct rows *rows_open(const char *path, const char *encoding, struct error *error)
{
    struct rows *rows = calloc(1, sizeof *rows);
    if (!rows) {
        error_memory(error);
        return NULL;
    }
    rows->path = path;
    csv_init(&rows->parser, STRICT);
    rows->source = source_open(path, encoding, error);
    if (rows->source)
        return rows;
    rows_close(rows);
    return NULL;
}

void rows_start(struct rows *rows, char separator, uint32_t skip)
{
    source_rewind(rows->source);
    csv_free(&rows->parser);
    csv_init(&rows->parser, STRICT);
    csv_set_delim(&rows->parser, (unsigned char)separator);
    csv_set_blk_size(&rows->parser, 16 << 10);
    rows->pass = (struct pass){.skip = skip, .line = 1};
}

/* A line break inside a cell is LF, whichever system saved the file. */
static size_t unify_breaks(uint8_t *text, size_t size, bool keep_returns)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' || i + 1 == size || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' && !keep_returns ? '\n' : text[i];
    return kept;
}

static void on_cell(void *text, size_t size, void *context)
{
    struct rows *rows = context;
    struct pass *pass = &rows->pass;
    if (pass->quote_line && pass->quote_line != pass->line)
        size = unify_breaks(text, size, pass->has_line_feeds);
    pass->cell_too_large |= size > ROWS_LARGEST_CELL;
    struct bytes cell = {text, size};
    if (!pass->quote_line) /* libcsv leaves no-break spaces */
        cell = word_trim(cell);
    if (buffer_reserve(&rows->cells, sizeof(struct csv_cell))) {
        ((struct csv_cell *)rows->cells.data)[rows->count++] =
            (struct csv_cell){{NULL, cell.size}, pass->quote_line != 0};
        rows->cells.size += sizeof(struct csv_cell);
    }
    buffer_add_bytes(&rows->text, cell);
    pass->quote_line = 0;
}

static void on_row(int end, void *context)
{
    struct rows *rows = context;
    (void)end;
    rows->pass.row_done = true;
}

static bool check_limits(const struct rows *rows, struct error *error)
{
    const struct pass *pass = &rows->pass;
    if (pass->cell_too_large || rows->parser.entry_pos > ROWS_LARGEST_CELL + 1)
        return error_set(error, "%s line %u: a cell is larger than the limit of %d MiB%s",
                         rows->path, pass->quote_line ? pass->quote_line : pass->row_line,
                         ROWS_LARGEST_CELL >> 20,
                         pass->quote_line ? "; is its quote never closed?" : "");
    if (rows->text.size > ROWS_LARGEST_ROW)
        return error_set(error, "%s line %u: the row is larger than the limit of %d MiB",
                         rows->path, pass->row_line, ROWS_LARGEST_ROW >> 20);
    if (rows->count > ROWS_MOST_COLUMNS)
        return error_set(error, "%s line %u: the row has more than the limit of %d columns",
                         rows->path, pass->row_line, ROWS_MOST_COLUMNS);
    if (pass->line > ROWS_MOST_LINES)
        return error_set(error, "%s has more than the limit of %d lines", rows->path,
                         ROWS_MOST_LINES);
    return !(rows->text.failed || rows->cells.failed) || error_memory(error);
}

static bool feed(struct rows *rows, const uint8_t *text, size_t size, struct error *error)
{
    const struct pass *pass = &rows->pass;
    if (csv_parse(&rows->parser, text, size, on_cell, on_row, rows) == size)
        return true;
    if (csv_error(&rows->parser) != CSV_EPARSE)
        return error_memory(error);
    if (pass->quote_line != pass->line)
        return error_set(
            error,
            "%s line %u: a quote opens here and is not closed (the next quote, in line "
            "%u, does not end a cell)",
            rows->path, pass->quote_line, pass->line);
    return error_set(
        error,
        "%s line %u: text follows a closing quote; inside a quoted cell, write a quote "
        "as \"\"",
        rows->path, pass->line);
}

/* A quote inside an unquoted cell, as in 5" disk, is plain text. */
static bool feed_quote(struct rows *rows, struct error *error)
{
    csv_set_opts(&rows->parser, rows->parser.quoted ? STRICT : 0);
    const bool ok = feed(rows, (const uint8_t *)"\"", 1, error);
    csv_set_opts(&rows->parser, STRICT);
    if (rows->parser.quoted && !rows->pass.quote_line)
        rows->pass.quote_line = rows->pass.line;
    return ok;
}

/* Consumes the piece up to and including its next line end or quote. */
static bool step(struct rows *rows, struct error *error)
{
    struct pass *pass = &rows->pass;
    const uint8_t *text = pass->rest.data;
    const size_t size = strcspn((const char *)text, "\n\r\"");
    const uint8_t stop = text[size];
    pass->rest = word_after(pass->rest, size + (stop != '\0'));
    if (pass->line > pass->skip) {
        if (!feed(rows, text, size + (stop == '\n' || stop == '\r'), error) ||
            (stop == '"' && !feed_quote(rows, error)))
            return false;
    }
    if (stop == '\r' || (stop == '\n' && (size > 0 || !pass->after_return)))
        pass->line++;
    pass->has_line_feeds |= stop == '\n';
    pass->after_return = stop == '\r';
    return check_limits(rows, error);
}

static bool refill(struct rows *rows, struct error *error)
{
    struct pass *pass = &rows->pass;
    const enum source_status status = source_next(rows->source, &pass->rest, error);
    if (status == SOURCE_NOT_TEXT) {
        const struct error cause = *error;
        return error_set(error, "%s line %u: %s", rows->path, pass->line, cause.text);
    }
    if (status != SOURCE_END)
        return status == SOURCE_TEXT;
    pass->ended = true;
    if (csv_fini(&rows->parser, on_cell, on_row, rows) != 0)
        return error_set(error, "%s line %u: a quote opens here and is never closed", rows->path,
                         pass->quote_line);
    return check_limits(rows, error);
}

/* Reads one row, empty or not. At the end of the file it has no cells. */
static bool read_row(struct rows *rows, struct error *error)
{
    struct pass *pass = &rows->pass;
    rows->count = rows->cells.size = rows->text.size = 0;
    pass->row_done = false;
    while (!pass->row_done && !pass->ended) {
        if (rows->count == 0 && !pass->quote_line)
            pass->row_line = pass->line;
        if (!(pass->rest.size > 0 ? step(rows, error) : refill(rows, error)))
            return false;
    }
    return true;
}

int rows_next(struct rows *rows, struct csv_row *row, struct error *error)
{
    const uint32_t next_line = rows->pass.line;
    do {
        if (!read_row(rows, error))
            return -1;
        if (rows->count == 0)
            return 0;
    } while (rows->text.size == 0);
    struct csv_cell *cells = (struct csv_cell *)rows->cells.data;
    *row = (struct csv_row){cells, rows->count, 0, rows->pass.row_line,
                            rows->pass.row_line > next_line};
    const uint8_t *text = rows->text.data;
    for (size_t i = 0; i < rows->count; i++) {
        cells[i].text.data = text;
        text += cells[i].text.size;
        if (cells[i].text.size > 0)
            row->extent = i + 1;
    }
    return 1;
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    source_close(rows->source);
    csv_free(&rows->parser);
    buffer_free(&rows->text);
    buffer_free(&rows->cells);
    free(rows);
}
