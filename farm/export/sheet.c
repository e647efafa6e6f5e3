#include "export/sheet.h"

#include <errno.h>
#include <unistd.h>

#include "export/decimal.h"

#define NO_ROW UINT64_MAX

static void release(struct sheet *sheet)
{
    columns_free(&sheet->columns);
    grid_free(&sheet->grid);
    buffer_free(&sheet->sources);
    buffer_free(&sheet->pool);
    buffer_free(&sheet->input);
}

bool sheet_begin(struct sheet *sheet, const struct rundir *run, const char *name,
                 struct error *error)
{
    *sheet = (struct sheet){
        .guard.exact = json_is_true(json_object_get(run->manifest, "exact_text")),
        .run = run,
        .repeated = manifest_reps(run->manifest) > 0,
        .input_row = NO_ROW,
    };
    const struct layout *layout = tasklist_layout(run->ledger->list);
    bool ok = true;
    for (size_t i = 0; i < layout->shown; i++)
        ok = ok && columns_reserve(&sheet->columns, layout->names[i]);
    ok = ok && (!sheet->repeated || columns_reserve(&sheet->columns, "rep"));
    ok = ok ? draft_open(&sheet->draft, path_join(run->folder, name).text, error)
            : error_memory(error);
    if (!ok)
        release(sheet);
    return ok;
}

static void put_header(struct sheet *sheet)
{
    struct buffer *out = &sheet->draft.pending;
    sheet->width = sheet->columns.count;
    for (size_t i = 0; i < sheet->width; i++) {
        csv_put_text(out, columns_name(&sheet->columns, i), &sheet->guard);
        buffer_add_byte(out, ',');
    }
    /* read.csv() refuses a file without a header. */
    if (sheet->width == 0)
        buffer_add_text(out, "value,");
    csv_end_line(out, 0);
}

static bool spell_input(struct sheet *sheet, uint64_t index, struct error *error)
{
    struct tasklist *list = sheet->run->ledger->list;
    struct row row;
    if (!tasklist_row(list, index, &row, error))
        return false;
    struct csv_guard guard = {.exact = sheet->guard.exact};
    struct cursor fields = cursor_on(row.fields);
    sheet->input.size = 0;
    for (size_t i = tasklist_layout(list)->shown; i > 0; i--) {
        struct value field;
        struct cell cell;
        value_read(&fields, &field);
        cell_of_scalar(&field, &sheet->pool, &cell);
        if (cell.type == CELL_DOUBLE && !cell.missing)
            decimal_put(&sheet->input, cell.number, DECIMAL_FOR_EXACT);
        else
            csv_put_cell(&sheet->input, &cell, &guard);
        buffer_add_byte(&sheet->input, ',');
    }
    sheet->input_row = index;
    sheet->input_guarded = guard.guarded;
    return !(sheet->input.failed || sheet->pool.failed) || error_memory(error);
}

static bool put_rows(struct sheet *sheet, uint64_t task, struct error *error)
{
    const struct grid *grid = &sheet->grid;
    const uint64_t reps = sheet->run->ledger->reps;
    const uint64_t index = reps == 1 ? task : task / reps;
    if (index != sheet->input_row && !spell_input(sheet, index, error))
        return false;
    if (!buffer_reserve(&sheet->sources, sheet->width * sizeof(size_t)))
        return error_memory(error);
    size_t *sources = (size_t *)sheet->sources.data;
    for (size_t i = sheet->columns.reserved; i < sheet->width; i++)
        sources[i] = SIZE_MAX;
    for (size_t i = 0; i < grid->columns; i++)
        sources[columns_place_of(&sheet->columns, i)] = i;

    struct buffer *out = &sheet->draft.pending;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t start = out->size;
        buffer_add_bytes(out, buffer_bytes(&sheet->input));
        if (sheet->repeated) {
            decimal_put_integer(out, (int64_t)(task - index * reps) + 1);
            buffer_add_byte(out, ',');
        }
        for (size_t i = sheet->columns.reserved; i < sheet->width; i++) {
            if (sources[i] != SIZE_MAX) {
                struct cell cell;
                grid_cell(grid, row, sources[i], &cell);
                if (cell.type == CELL_DURATION && !cell.missing)
                    columns_align(&sheet->columns, i, &cell);
                csv_put_cell(out, &cell, &sheet->guard);
            }
            buffer_add_byte(out, ',');
        }
        csv_end_line(out, start);
        draft_spill(&sheet->draft);
    }
    sheet->rows += grid->rows;
    sheet->guard.guarded += sheet->input_guarded * grid->rows;
    return true;
}

bool sheet_add(struct sheet *sheet, uint64_t task, struct bytes value, struct error *error)
{
    const enum grid_state shape = grid_open(&sheet->grid, value);
    if (shape == GRID_NO_MEMORY)
        return error_memory(error);
    if (shape == GRID_NO_TABLE && sheet->no_tables++ == 0)
        sheet->first_no_table = task;
    if (sheet->grid.columns == 0)
        return true;
    const enum columns_state placed = columns_place(&sheet->columns, &sheet->grid);
    if (placed == COLUMNS_NO_MEMORY)
        return error_memory(error);
    sheet->too_wide += placed == COLUMNS_TOO_MANY;
    if (placed == COLUMNS_TOO_MANY || sheet->grid.rows == 0)
        return true;
    if (sheet->width == 0)
        put_header(sheet);
    return sheet_is_outgrown(sheet) || put_rows(sheet, task, error);
}

bool sheet_is_outgrown(const struct sheet *sheet)
{
    return sheet->width > 0 && sheet->width < sheet->columns.count;
}

void sheet_restart(struct sheet *sheet)
{
    sheet->rows = sheet->no_tables = sheet->too_wide = sheet->guard.guarded = 0;
    sheet->width = 0;
    struct draft *draft = &sheet->draft;
    draft->pending.size = 0;
    if (ftruncate(draft->fd, 0) != 0 || lseek(draft->fd, 0, SEEK_SET) != 0)
        draft->cause = errno;
}

bool sheet_publish(struct sheet *sheet, struct error *error)
{
    if (sheet->width == 0)
        put_header(sheet);
    release(sheet);
    return draft_publish(&sheet->draft, error);
}

void sheet_discard(struct sheet *sheet)
{
    release(sheet);
    draft_discard(&sheet->draft);
}
