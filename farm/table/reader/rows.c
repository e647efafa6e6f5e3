#include "table/reader/rows.h"

#include <stdlib.h>

#include "table/reader/source.h"
#include "table/reader/word.h"

/* Cells are not copied: they point into a window on the file, which holds the current row whole and
 * ends with the only NUL. Places count from the row's start, so they stay right when it moves. */

/* Quotes and line breaks can be written with two bytes for one, and cells can be padded. */
enum { MOST_BYTES_FOR_ONE = 3 };

struct rows {
    const char *path;
    struct source *source;
    struct buffer window;
    struct pass {
        bool ends_plain[256]; /* the bytes that end a cell without quotes */
        uint8_t separator;
        uint32_t skip;
        uint8_t *row;
        uint64_t row_offset;   /* in the file */
        uint64_t after_return; /* the offset after the latest CR, or 0 */
        size_t at;
        size_t cell; /* where the current cell starts */
        uint32_t line;
        uint32_t row_line;
        uint32_t quote_line; /* where the current cell's quote opened, or 0 */
        bool has_line_feeds;
        bool ended;
        bool failed;
    } pass;
    struct error error;
    size_t count;
    uint32_t starts[ROWS_MOST_COLUMNS];
    struct csv_cell cells[ROWS_MOST_COLUMNS];
};

static const bool ENDS_LINE[256] = {['\0'] = true, ['\n'] = true, ['\r'] = true};
static const bool ENDS_QUOTED[256] = {['\0'] = true, ['\n'] = true, ['\r'] = true, ['"'] = true};

struct rows *rows_open(const char *path, const char *encoding, struct error *error)
{
    struct rows *rows = calloc(1, sizeof *rows);
    if (!rows || !buffer_reserve(&rows->window, 1)) {
        free(rows);
        error_memory(error);
        return NULL;
    }
    rows->path = path;
    rows->source = source_open(path, encoding, error);
    if (rows->source)
        return rows;
    rows_close(rows);
    return NULL;
}

void rows_start(struct rows *rows, char separator, uint32_t skip)
{
    source_rewind(rows->source);
    rows->window.size = 0;
    rows->window.data[0] = '\0';
    struct pass *pass = &rows->pass;
    *pass = (struct pass){
        .separator = (uint8_t)separator, .skip = skip, .row = rows->window.data, .line = 1};
    memcpy(pass->ends_plain, ENDS_LINE, sizeof ENDS_LINE);
    pass->ends_plain[pass->separator] = true;
}

/* The first fault ends the pass as the end of the file would, and is the one that is reported. */
#define FAIL(rows, ...)                                                                            \
    ((rows)->pass.failed = (rows)->pass.failed || !error_set(&(rows)->error, __VA_ARGS__))

static void check_cell_size(struct rows *rows, size_t size)
{
    const uint32_t quote_line = rows->pass.quote_line;
    if (size > ROWS_LARGEST_CELL)
        FAIL(rows, "%s line %u: a cell is larger than the limit of %d MiB%s", rows->path,
             quote_line ? quote_line : rows->pass.row_line, ROWS_LARGEST_CELL >> 20,
             quote_line ? "; is its quote never closed?" : "");
}

static void check_row_size(struct rows *rows, size_t size)
{
    if (size > ROWS_LARGEST_ROW)
        FAIL(rows, "%s line %u: the row is larger than the limit of %d MiB", rows->path,
             rows->pass.row_line, ROWS_LARGEST_ROW >> 20);
}

/* At the window's end: drops the rows before this one and appends a piece, if there is one. */
static bool refill(struct rows *rows)
{
    struct pass *pass = &rows->pass;
    struct buffer *window = &rows->window;
    check_cell_size(rows, (pass->at - pass->cell) / MOST_BYTES_FOR_ONE);
    check_row_size(rows, pass->at / MOST_BYTES_FOR_ONE);
    if (pass->ended || pass->failed)
        return false;
    struct bytes piece;
    struct error cause;
    const enum source_status status = source_next(rows->source, &piece, &cause);
    if (status == SOURCE_NOT_TEXT)
        FAIL(rows, "%s line %u: %s", rows->path, pass->line, cause.text);
    else if (status == SOURCE_FAILED)
        FAIL(rows, "%s", cause.text);
    else if (status == SOURCE_END)
        pass->ended = true;
    if (status != SOURCE_TEXT)
        return false;
    const size_t row = (size_t)(pass->row - window->data);
    if (!buffer_reserve(window, piece.size + 1))
        return !FAIL(rows, "out of memory");
    if (row > 0)
        buffer_drop(window, row);
    buffer_add_bytes(window, piece);
    window->data[window->size] = '\0';
    pass->row = window->data;
    return true;
}

/* The next byte, or NUL at the end. */
static inline uint8_t peek(struct rows *rows)
{
    const struct pass *pass = &rows->pass;
    return pass->row[pass->at] || refill(rows) ? pass->row[pass->at] : '\0';
}

/* Moves to the next byte of the set, and returns it. */
static inline uint8_t find(struct rows *rows, const bool set[256])
{
    struct pass *pass = &rows->pass;
    do {
        const uint8_t *byte = pass->row + pass->at;
        while (!set[*byte])
            byte++;
        pass->at = (size_t)(byte - pass->row);
        if (*byte)
            return *byte;
    } while (refill(rows));
    return '\0';
}

static inline uint8_t pass_blanks(struct rows *rows)
{
    uint8_t byte;
    while (((byte = peek(rows)) == ' ' || byte == '\t') && byte != rows->pass.separator)
        rows->pass.at++;
    return byte;
}

/* Moves past a CR or LF. The two in that order end one line. */
static inline void pass_break(struct rows *rows, uint8_t byte)
{
    struct pass *pass = &rows->pass;
    const uint64_t offset = pass->row_offset + pass->at++;
    pass->line += byte == '\r' || offset == 0 || offset != pass->after_return;
    if (byte == '\r')
        pass->after_return = offset + 1;
    else
        pass->has_line_feeds = true;
    if (pass->line > ROWS_MOST_LINES)
        FAIL(rows, "%s has more than the limit of %d lines", rows->path, ROWS_MOST_LINES);
}

static inline void add_cell(struct rows *rows, struct bytes text, bool quoted)
{
    check_cell_size(rows, text.size);
    if (rows->count == ROWS_MOST_COLUMNS) {
        FAIL(rows, "%s line %u: the row has more than the limit of %d columns", rows->path,
             rows->pass.row_line, ROWS_MOST_COLUMNS);
        return;
    }
    rows->starts[rows->count] = (uint32_t)(text.data - rows->pass.row);
    rows->cells[rows->count++] = (struct csv_cell){{NULL, text.size}, quoted};
}

/* Makes "" one quote, and a line break LF, whichever system saved the file. */
static size_t unescape(uint8_t *text, size_t size, bool keep_returns)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        i += text[i] == '"' || (text[i] == '\r' && text[i + 1] == '\n');
        text[kept++] = text[i] == '\r' && !keep_returns ? '\n' : text[i];
    }
    return kept;
}

static void check_cell_ends(struct rows *rows, uint8_t next)
{
    const struct pass *pass = &rows->pass;
    if (pass->ends_plain[next])
        return;
    if (pass->quote_line != pass->line)
        FAIL(rows,
             "%s line %u: a quote opens here and is not closed (the next quote, in line %u, does "
             "not end a cell)",
             rows->path, pass->quote_line, pass->line);
    else
        FAIL(rows,
             "%s line %u: text follows a closing quote; inside a quoted cell, write a quote as "
             "\"\"",
             rows->path, pass->line);
}

/* This and read_plain return the byte after the cell. */
static uint8_t read_quoted(struct rows *rows)
{
    struct pass *pass = &rows->pass;
    pass->quote_line = pass->line;
    pass->cell = ++pass->at;
    bool escaped = false;
    for (;; escaped = true) {
        const uint8_t byte = find(rows, ENDS_QUOTED);
        if (byte == '\0') {
            check_cell_size(rows, pass->at - pass->cell);
            FAIL(rows, "%s line %u: a quote opens here and is never closed", rows->path,
                 pass->quote_line);
            return byte;
        }
        if (byte != '"') {
            pass_break(rows, byte);
            continue;
        }
        pass->at++;
        if (peek(rows) != '"')
            break;
        pass->at++;
    }
    uint8_t *text = pass->row + pass->cell;
    const size_t size = pass->at - 1 - pass->cell;
    add_cell(rows,
             (struct bytes){text, escaped ? unescape(text, size, pass->has_line_feeds) : size},
             true);
    const uint8_t next = pass_blanks(rows);
    check_cell_ends(rows, next);
    pass->quote_line = 0;
    return next;
}

/* A quote inside such a cell, as in 5" disk, is text. */
static inline uint8_t read_plain(struct rows *rows)
{
    struct pass *pass = &rows->pass;
    const uint8_t next = find(rows, pass->ends_plain);
    add_cell(rows, word_trim((struct bytes){pass->row + pass->cell, pass->at - pass->cell}), false);
    return next;
}

/* Reads up to the next line break outside quotes. A line that is skipped has no cells. */
static void read_row(struct rows *rows)
{
    struct pass *pass = &rows->pass;
    pass->row += pass->at;
    pass->row_offset += pass->at;
    pass->row_line = pass->line;
    rows->count = pass->at = pass->cell = 0;
    uint8_t next;
    if (pass->line <= pass->skip) {
        next = find(rows, ENDS_LINE);
    } else {
        while ((next = pass_blanks(rows) == '"' ? read_quoted(rows) : read_plain(rows)) ==
                   pass->separator &&
               !pass->failed)
            pass->cell = ++pass->at;
    }
    if (next != '\0' && !pass->failed)
        pass_break(rows, next);
}

int rows_next(struct rows *rows, struct csv_row *row, struct error *error)
{
    const struct pass *pass = &rows->pass;
    const uint32_t next_line = pass->line;
    size_t extent = 0;
    while (extent == 0 && !pass->ended && !pass->failed) {
        read_row(rows);
        size_t size = 0;
        for (size_t i = 0; i < rows->count; i++) {
            rows->cells[i].text.data = pass->row + rows->starts[i];
            size += rows->cells[i].text.size;
            if (rows->cells[i].text.size > 0)
                extent = i + 1;
        }
        check_row_size(rows, size);
    }
    if (pass->failed) {
        *error = rows->error;
        return -1;
    }
    *row = (struct csv_row){rows->cells, rows->count, extent, pass->row_line,
                            pass->row_line > next_line};
    return extent > 0;
}

struct hash rows_hash(const struct rows *rows)
{
    return source_hash(rows->source);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    source_close(rows->source);
    buffer_free(&rows->window);
    free(rows);
}
