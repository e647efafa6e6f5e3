#ifndef TESTS_ROWS_REFERENCE_H
#define TESTS_ROWS_REFERENCE_H

/* Compares the tokenizer with libcsv, for the unit test and the fuzzer. Each reading is written as
 * one text, with a NUL after each cell and "|" after each row. */

#include <csv.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "table/reader/rows.h"

struct reading {
    struct buffer text;
    size_t row_start;
    bool row_has_text;
};

/* libcsv keeps the line breaks in a cell as they are, so both readings get LF for a run of them. */
static void note_cell(void *cell, size_t size, void *context)
{
    struct reading *reading = context;
    const uint8_t *text = cell;
    for (size_t i = 0; i < size; i++) {
        const bool breaks = text[i] == '\r' || text[i] == '\n';
        if (!breaks || i == 0 || (text[i - 1] != '\r' && text[i - 1] != '\n'))
            buffer_add_byte(&reading->text, breaks ? '\n' : text[i]);
    }
    buffer_add_byte(&reading->text, '\0');
    reading->row_has_text |= size > 0;
}

static void note_row(int end, void *context)
{
    struct reading *reading = context;
    (void)end;
    buffer_add_byte(&reading->text, '|');
    if (reading->row_has_text)
        reading->row_start = reading->text.size;
    reading->text.size = reading->row_start;
    reading->row_has_text = false;
}

/* Strictly, except for a quote in a cell that did not start with one. */
static bool read_by_libcsv(struct bytes content, char separator, struct reading *reading)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    bool ok = true;
    for (size_t i = 0; ok && i < content.size; i++) {
        csv_set_opts(&parser, parser.quoted ? CSV_STRICT | CSV_STRICT_FINI : 0);
        ok = csv_parse(&parser, content.data + i, 1, note_cell, note_row, reading) == 1;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    ok = ok && csv_fini(&parser, note_cell, note_row, reading) == 0;
    csv_free(&parser);
    reading->text.size = reading->row_start;
    return ok;
}

static bool read_by_rows(struct bytes content, char separator, struct reading *reading)
{
    const int fd = memfd_create("rows", 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    file_write_all(fd, content);
    struct error error;
    struct rows *rows = rows_open(path, NULL, &error);
    rows_start(rows, separator, 0);
    struct csv_row row;
    int status;
    while ((status = rows_next(rows, &row, &error)) > 0) {
        for (size_t i = 0; i < row.count; i++)
            note_cell((void *)row.cells[i].text.data, row.cells[i].text.size, reading);
        note_row(0, reading);
    }
    rows_close(rows);
    close(fd);
    return status == 0;
}

/* Whether both give the same rows, and both or neither a fault. `content` is ASCII without NUL. */
static bool agrees_with_libcsv(struct bytes content, char separator)
{
    struct reading ours = {0};
    struct reading theirs = {0};
    const bool agrees =
        read_by_rows(content, separator, &ours) == read_by_libcsv(content, separator, &theirs) &&
        bytes_equal(buffer_bytes(&ours.text), buffer_bytes(&theirs.text));
    buffer_free(&ours.text);
    buffer_free(&theirs.text);
    return agrees;
}

#endif
