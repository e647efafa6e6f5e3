#include "rundir/outputs/results_csv.h"

#include <errno.h>
#include <unistd.h>

#include "table/decimal.h"

#define NO_ROW UINT64_MAX

static void release(struct results_csv *file)
{
    columns_free(&file->columns);
    grid_free(&file->grid);
    buffer_free(&file->sources);
    buffer_free(&file->pool);
    buffer_free(&file->input);
}

bool results_csv_begin(struct results_csv *file, const struct rundir *run, const char *name,
                       struct error *error)
{
    *file = (struct results_csv){
        .guard.exact = json_is_true(json_object_get(run->manifest, "exact_text")),
        .run = run,
        .repeated = manifest_reps(run->manifest) > 0,
        .input_row = NO_ROW,
    };
    const struct layout *layout = tasklist_layout(run->ledger->list);
    bool ok = true;
    for (size_t i = 0; i < layout->shown; i++)
        ok = ok && columns_reserve(&file->columns, layout->names[i]);
    ok = ok && (!file->repeated || columns_reserve(&file->columns, "rep"));
    ok = ok ? draft_open(&file->draft, path_join(run->folder, name).text, error)
            : error_memory(error);
    if (!ok)
        release(file);
    return ok;
}

static void put_header(struct results_csv *file)
{
    struct buffer *out = &file->draft.pending;
    file->width = file->columns.count;
    for (size_t i = 0; i < file->width; i++) {
        csv_put_text(out, columns_name(&file->columns, i), &file->guard);
        buffer_add_byte(out, ',');
    }
    /* read.csv() refuses a file without a header. */
    if (file->width == 0)
        buffer_add_text(out, "value,");
    csv_end_line(out, 0);
}

static bool spell_input(struct results_csv *file, uint64_t index, struct error *error)
{
    struct tasklist *list = file->run->ledger->list;
    struct row row;
    if (!tasklist_row(list, index, &row, error))
        return false;
    struct csv_guard guard = {.exact = file->guard.exact};
    struct cursor fields = cursor_on(row.fields);
    file->input.size = 0;
    for (size_t i = tasklist_layout(list)->shown; i > 0; i--) {
        struct value field;
        struct cell cell;
        value_read(&fields, &field);
        cell_of_scalar(&field, &file->pool, &cell);
        if (cell.type == CELL_DOUBLE && !cell.missing)
            decimal_put(&file->input, cell.number, DECIMAL_FOR_EXACT);
        else
            csv_put_cell(&file->input, &cell, &guard);
        buffer_add_byte(&file->input, ',');
    }
    file->input_row = index;
    file->input_guarded = guard.guarded;
    return !(file->input.failed || file->pool.failed) || error_memory(error);
}

static bool put_rows(struct results_csv *file, uint64_t task, struct error *error)
{
    const struct grid *grid = &file->grid;
    const uint64_t reps = file->run->ledger->reps;
    const uint64_t index = reps == 1 ? task : task / reps;
    if (index != file->input_row && !spell_input(file, index, error))
        return false;
    if (!buffer_reserve(&file->sources, file->width * sizeof(size_t)))
        return error_memory(error);
    size_t *sources = (size_t *)file->sources.data;
    for (size_t i = file->columns.reserved; i < file->width; i++)
        sources[i] = SIZE_MAX;
    for (size_t i = 0; i < grid->columns; i++)
        sources[columns_place_of(&file->columns, i)] = i;

    struct buffer *out = &file->draft.pending;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t start = out->size;
        buffer_add_bytes(out, buffer_bytes(&file->input));
        if (file->repeated) {
            decimal_put_integer(out, (int64_t)(task - index * reps) + 1);
            buffer_add_byte(out, ',');
        }
        for (size_t i = file->columns.reserved; i < file->width; i++) {
            if (sources[i] != SIZE_MAX) {
                struct cell cell;
                grid_cell(grid, row, sources[i], &cell);
                if (cell.type == CELL_DURATION && !cell.missing)
                    columns_align(&file->columns, i, &cell);
                csv_put_cell(out, &cell, &file->guard);
            }
            buffer_add_byte(out, ',');
        }
        csv_end_line(out, start);
        draft_spill(&file->draft);
    }
    file->rows += grid->rows;
    file->guard.guarded += file->input_guarded * grid->rows;
    return true;
}

bool results_csv_add(struct results_csv *file, uint64_t task, struct bytes value,
                     struct error *error)
{
    const enum grid_state shape = grid_open(&file->grid, value);
    if (shape == GRID_NO_MEMORY)
        return error_memory(error);
    if (shape == GRID_NO_TABLE && file->no_tables++ == 0)
        file->first_no_table = task;
    if (file->grid.columns == 0)
        return true;
    const enum columns_state placed = columns_place(&file->columns, &file->grid);
    if (placed == COLUMNS_NO_MEMORY)
        return error_memory(error);
    file->too_wide += placed == COLUMNS_TOO_MANY;
    if (placed == COLUMNS_TOO_MANY || file->grid.rows == 0)
        return true;
    if (file->width == 0)
        put_header(file);
    return results_csv_is_outgrown(file) || put_rows(file, task, error);
}

bool results_csv_is_outgrown(const struct results_csv *file)
{
    return file->width > 0 && file->width < file->columns.count;
}

void results_csv_restart(struct results_csv *file)
{
    file->rows = file->no_tables = file->too_wide = file->guard.guarded = 0;
    file->width = 0;
    struct draft *draft = &file->draft;
    draft->pending.size = 0;
    if (ftruncate(draft->fd, 0) != 0 || lseek(draft->fd, 0, SEEK_SET) != 0)
        draft->cause = errno;
}

bool results_csv_publish(struct results_csv *file, struct error *error)
{
    if (file->width == 0)
        put_header(file);
    release(file);
    return draft_publish(&file->draft, error);
}

void results_csv_discard(struct results_csv *file)
{
    release(file);
    draft_discard(&file->draft);
}
