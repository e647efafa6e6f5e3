/* A run's results as the columns of results.csv, but typed. The first pass over the values finds
 * the columns, their types and the rows; the second fills them in. */

#include "run_reader.h"
#include "vectors.h"

struct returned {
    struct kind kind;
    uint64_t first_task; /* that gave it its type */
};

/* Whether the task's value has a table's shape. It is then in the reading's grid, and placed. */
static bool open_value(struct run_reader *reader, struct bytes value)
{
    const enum grid_state shape = grid_open(&reader->grid, value);
    const enum columns_state place =
        shape == GRID_TABLE ? columns_place(&reader->columns, &reader->grid) : COLUMNS_TOO_MANY;
    if (shape == GRID_NO_MEMORY || place == COLUMNS_NO_MEMORY)
        refuse("not enough memory for the results");
    return place == COLUMNS_PLACED;
}

static struct returned *returned_at(struct run_reader *reader, size_t column)
{
    while (reader->kinds.size <= column * sizeof(struct returned) && !reader->kinds.failed)
        buffer_add(&reader->kinds, &(struct returned){0}, sizeof(struct returned));
    if (reader->kinds.failed)
        refuse("not enough memory for the results");
    return (struct returned *)reader->kinds.data + column;
}

static void survey_grid(struct run_reader *reader, uint64_t task)
{
    const struct grid *grid = &reader->grid;
    for (size_t column = 0; column < grid->columns; column++) {
        struct returned *returned = returned_at(reader, columns_place_of(&reader->columns, column));
        const struct kind before = returned->kind;
        struct cell cell = {.type = grid_type(grid, column), .missing = true};
        kind_admit(&returned->kind, &cell);
        for (size_t row = 0; row < grid->rows; row++) {
            grid_cell(grid, row, column, &cell);
            kind_admit(&returned->kind, &cell);
        }
        if (!before.settled && (returned->kind.settled || returned->kind.type != before.type))
            returned->first_task = task;
    }
}

/* Counts each task's rows, with NA for a value that is no table, and returns their sum. */
static R_xlen_t survey(struct run_reader *reader, int *rows)
{
    R_xlen_t total = 0;
    for (uint64_t task = 0; task < reader->run.ledger->tasks; task++) {
        struct entry entry;
        rows[task] = 0;
        if (!run_reader_entry(reader, task, &entry) || entry.outcome.status != TASK_OK)
            continue;
        if (!open_value(reader, entry.outcome.value)) {
            rows[task] = NA_INTEGER;
            continue;
        }
        survey_grid(reader, task);
        if (reader->grid.rows > (size_t)(INT_MAX - total))
            refuse("the results have more rows than a data frame can hold; use farm_values()");
        total += rows[task] = (int)reader->grid.rows;
    }
    return total;
}

static void fill(struct run_reader *reader, const int *rows, SEXP vectors)
{
    const struct grid *grid = &reader->grid;
    R_xlen_t start = 0;
    for (uint64_t task = 0; task < reader->run.ledger->tasks; task++) {
        struct entry entry;
        if (rows[task] <= 0 || !run_reader_entry(reader, task, &entry) ||
            !open_value(reader, entry.outcome.value))
            continue;
        for (size_t column = 0; column < grid->columns; column++) {
            const size_t place = columns_place_of(&reader->columns, column);
            SEXP vector = VECTOR_ELT(vectors, (R_xlen_t)(place - reader->columns.reserved));
            const struct kind *kind = &returned_at(reader, place)->kind;
            for (size_t row = 0; row < grid->rows; row++) {
                struct cell cell;
                grid_cell(grid, row, column, &cell);
                vector_set(vector, kind, start + (R_xlen_t)row, &cell, &reader->bytes);
            }
        }
        start += rows[task];
    }
}

/* The vector that a column's first cell came from, whose levels or time zone no cell tells. */
static SEXP find_origin(struct run_reader *reader, size_t place)
{
    const struct returned *returned = returned_at(reader, place);
    struct entry entry;
    struct value value;
    if ((returned->kind.type != CELL_TEXT && returned->kind.type != CELL_TIME) ||
        !run_reader_entry(reader, returned->first_task, &entry) ||
        !open_value(reader, entry.outcome.value))
        return R_NilValue;
    struct cursor cursor = cursor_on(entry.outcome.value);
    if (!value_read(&cursor, &value))
        return R_NilValue;
    for (size_t column = 0; value.type == VALUE_LIST && column < reader->grid.columns; column++) {
        struct value element;
        reader->bytes.size = 0;
        buffer_add_bytes(&reader->bytes, grid_name(&reader->grid, column));
        if (columns_place_of(&reader->columns, column) == place &&
            value_element(&value, buffer_text(&reader->bytes), &element))
            value = element;
    }
    cursor = cursor_on(value.whole);
    return value.type == VALUE_LIST ? R_NilValue : rvalue_read(&cursor);
}

/* The returned `columns` under names other than those `taken`, their `origins`, and for each task
 * the number of its `rows`. Once for a reading. */
SEXP run_table(SEXP handle, SEXP taken)
{
    struct run_reader *reader = run_reader_of(handle);
    struct columns *columns = &reader->columns;
    for (R_xlen_t i = 0; i < Rf_xlength(taken); i++)
        if (!columns_reserve(columns, Rf_translateCharUTF8(STRING_ELT(taken, i))))
            refuse("not enough memory for the results");
    SEXP table = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"columns", "origins", "rows", ""}));
    int *rows = INTEGER(
        SET_VECTOR_ELT(table, 2, Rf_allocVector(INTSXP, (R_xlen_t)reader->run.ledger->tasks)));
    const R_xlen_t total = survey(reader, rows);

    const R_xlen_t count = (R_xlen_t)(columns->count - columns->reserved);
    SEXP vectors = SET_VECTOR_ELT(table, 0, Rf_allocVector(VECSXP, count));
    SEXP origins = SET_VECTOR_ELT(table, 1, Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        const size_t place = columns->reserved + (size_t)i;
        SET_STRING_ELT(names, i, string_of(columns_name(columns, place), CE_UTF8));
        SET_VECTOR_ELT(vectors, i, vector_new(&returned_at(reader, place)->kind, total));
        SET_VECTOR_ELT(origins, i, find_origin(reader, place));
    }
    Rf_setAttrib(vectors, R_NamesSymbol, names);
    fill(reader, rows, vectors);
    UNPROTECT(2);
    return table;
}

/* Without `vectors`, this finds their kinds. */
static void pass_inputs(struct run_reader *reader, struct kind *kinds, SEXP vectors)
{
    const struct tasklist *list = reader->run.ledger->list;
    for (uint64_t index = 0; index < tasklist_rows(list); index++) {
        struct cursor fields = cursor_on(run_reader_row(reader, index).fields);
        for (size_t i = 0; i < tasklist_layout(list)->shown; i++) {
            struct value value;
            struct cell cell;
            if (!value_read(&fields, &value) || !cell_of_scalar(&value, &reader->bytes, &cell))
                refuse("the task list is damaged");
            if (vectors == R_NilValue)
                kind_admit(&kinds[i], &cell);
            else
                vector_set(VECTOR_ELT(vectors, (R_xlen_t)i), &kinds[i], (R_xlen_t)index, &cell,
                           &reader->bytes);
        }
    }
}

/* The input columns that results.csv repeats, with an item for each row of the task list. */
SEXP run_inputs(SEXP handle)
{
    struct run_reader *reader = run_reader_of(handle);
    const struct tasklist *list = reader->run.ledger->list;
    const struct layout *layout = tasklist_layout(list);
    const R_xlen_t count = (R_xlen_t)layout->shown;
    struct kind *kinds = (struct kind *)S_alloc(count + 1, sizeof *kinds);
    pass_inputs(reader, kinds, R_NilValue);
    SEXP vectors = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        SET_STRING_ELT(names, i, Rf_mkCharCE(layout->names[i], CE_UTF8));
        SET_VECTOR_ELT(vectors, i, vector_new(&kinds[i], (R_xlen_t)tasklist_rows(list)));
    }
    Rf_setAttrib(vectors, R_NamesSymbol, names);
    pass_inputs(reader, kinds, vectors);
    UNPROTECT(2);
    return vectors;
}
