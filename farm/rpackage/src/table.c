/* A run's results as the columns of results.csv, but typed. The first pass over the values finds
 * the columns, their types and the rows; the second fills them in. */

#include "run_reader.h"
#include "vectors.h"

enum { COLUMNS, ORIGINS, PIECES, ROWS, STAND_INS };

struct returned {
    struct kind kind;
    uint64_t first_task; /* that gave it its type */
};

/* Whether the value has a table's shape. It is then in the reader's grid, and placed. */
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

static struct bytes encode(struct run_reader *reader, SEXP object)
{
    reader->bytes.size = 0;
    rvalue_put(&reader->bytes, object);
    if (reader->bytes.failed)
        refuse("not enough memory for the results");
    return buffer_bytes(&reader->bytes);
}

/* Opens what R's `stand_in` makes of a value that is no table, and keeps that for the next pass. */
static void open_stand_in(struct run_reader *reader, SEXP table, uint64_t task, struct bytes value,
                          SEXP stand_in)
{
    if (VECTOR_ELT(table, STAND_INS) == R_NilValue)
        SET_VECTOR_ELT(table, STAND_INS, Rf_allocVector(VECSXP, XLENGTH(VECTOR_ELT(table, ROWS))));
    struct cursor cursor = cursor_on(value);
    SEXP quoted = PROTECT(Rf_lang2(R_QuoteSymbol, PROTECT(rvalue_read(&cursor))));
    bool opened = false;
    for (int whole = FALSE; whole <= TRUE && !opened; whole++) {
        SEXP call = PROTECT(Rf_lang3(stand_in, quoted, Rf_ScalarLogical(whole)));
        const struct bytes made = encode(reader, PROTECT(Rf_eval(call, R_BaseEnv)));
        SEXP kept = SET_VECTOR_ELT(VECTOR_ELT(table, STAND_INS), (R_xlen_t)task,
                                   Rf_allocVector(RAWSXP, (R_xlen_t)made.size));
        UNPROTECT(2);
        reader->columns.unbounded = whole;
        opened =
            open_value(reader, (struct bytes){memcpy(RAW(kept), made.data, made.size), made.size});
    }
    reader->columns.unbounded = false;
    UNPROTECT(2);
}

/* After the survey: opens the task's value or its stand-in, if it has either. */
static bool reopen(struct run_reader *reader, SEXP table, uint64_t task)
{
    SEXP stand_ins = VECTOR_ELT(table, STAND_INS);
    SEXP kept = stand_ins == R_NilValue ? R_NilValue : VECTOR_ELT(stand_ins, (R_xlen_t)task);
    struct entry entry;
    if (kept != R_NilValue)
        return open_value(reader, (struct bytes){RAW(kept), (size_t)XLENGTH(kept)});
    return run_reader_entry(reader, task, &entry) && entry.outcome.status == TASK_OK &&
           open_value(reader, entry.outcome.value);
}

/* Counts each task's rows, and returns their sum. */
static R_xlen_t survey(struct run_reader *reader, SEXP table, SEXP stand_in, bool failure_rows)
{
    int *rows = INTEGER(VECTOR_ELT(table, ROWS));
    R_xlen_t total = 0;
    for (uint64_t task = 0; task < (uint64_t)XLENGTH(VECTOR_ELT(table, ROWS)); task++) {
        struct entry entry;
        const bool ran = run_reader_entry(reader, task, &entry);
        size_t count = ran && failure_rows;
        if (ran && entry.outcome.status == TASK_OK) {
            if (!open_value(reader, entry.outcome.value))
                open_stand_in(reader, table, task, entry.outcome.value, stand_in);
            survey_grid(reader, task);
            count = reader->grid.rows;
        }
        if (count > (size_t)(INT_MAX - total))
            refuse("the results have more rows than a data frame can hold; use farm_values()");
        total += rows[task] = (int)count;
    }
    return total;
}

/* Whether it has a class that cells do not keep, and that is not one of R's own for a shape. */
static bool has_own_class(struct bytes vector)
{
    static const char *const known[] = {"factor",   "ordered", "Date",     "POSIXct",
                                        "difftime", "AsIs",    "ts",       "mts",
                                        "logLik",   "dist",    "proc_time"};
    struct cursor cursor = cursor_on(vector);
    struct value value;
    struct value classes;
    if (vector.size == 0 || !(vector.data[0] & VALUE_HAS_ATTRIBUTES) ||
        !value_read(&cursor, &value) || !value_attribute(&value, "class", &classes) ||
        classes.type != VALUE_TEXT || value_inherits(&value, "table"))
        return false;
    cursor = cursor_on(classes.items);
    const struct bytes first = value_next_text(&cursor, NULL);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (bytes_equal(first, bytes_of(known[i])))
            return false;
    return true;
}

static R_xlen_t index_of(const struct run_reader *reader, size_t column)
{
    return (R_xlen_t)(columns_place_of(&reader->columns, column) - reader->columns.reserved);
}

static void keep_piece(SEXP table, R_xlen_t index, uint64_t task, SEXP piece)
{
    SEXP pieces = VECTOR_ELT(table, PIECES);
    if (VECTOR_ELT(pieces, index) == R_NilValue)
        SET_VECTOR_ELT(pieces, index, Rf_allocVector(VECSXP, XLENGTH(VECTOR_ELT(table, ROWS))));
    SET_VECTOR_ELT(VECTOR_ELT(pieces, index), (R_xlen_t)task, piece);
}

/* Of the vector that starts in `column`. R's `split` cuts one that is spread over several. */
static void keep_pieces(struct run_reader *reader, SEXP table, uint64_t task, size_t column,
                        SEXP split)
{
    const struct bytes bytes = grid_vector(&reader->grid, column);
    if (!has_own_class(bytes))
        return;
    struct cursor cursor = cursor_on(bytes);
    SEXP vector = PROTECT(rvalue_read(&cursor));
    if ((size_t)XLENGTH(vector) == reader->grid.rows && !Rf_isArray(vector)) {
        keep_piece(table, index_of(reader, column), task, vector);
    } else {
        SEXP items = PROTECT(Rf_eval(PROTECT(Rf_lang2(split, vector)), R_BaseEnv));
        for (R_xlen_t i = 0; i < Rf_xlength(items); i++)
            keep_piece(table, index_of(reader, column + (size_t)i), task, VECTOR_ELT(items, i));
        UNPROTECT(2);
    }
    UNPROTECT(1);
}

static void fill_column(struct run_reader *reader, SEXP table, size_t column, R_xlen_t start)
{
    const struct grid *grid = &reader->grid;
    SEXP vector = VECTOR_ELT(VECTOR_ELT(table, COLUMNS), index_of(reader, column));
    const struct kind *kind =
        &returned_at(reader, columns_place_of(&reader->columns, column))->kind;
    for (size_t row = 0; row < grid->rows; row++) {
        struct cell cell;
        grid_cell(grid, row, column, &cell);
        vector_set(vector, kind, start + (R_xlen_t)row, &cell, &reader->bytes);
    }
}

static void fill(struct run_reader *reader, SEXP table, SEXP split)
{
    const struct grid *grid = &reader->grid;
    SEXP rows = VECTOR_ELT(table, ROWS);
    for (R_xlen_t task = 0, start = 0; task < XLENGTH(rows); start += INTEGER(rows)[task++]) {
        if (INTEGER(rows)[task] == 0 || !reopen(reader, table, (uint64_t)task))
            continue;
        for (size_t column = 0; column < grid->columns; column++) {
            fill_column(reader, table, column, start);
            if (column == 0 || grid_vector(grid, column).data != grid_vector(grid, column - 1).data)
                keep_pieces(reader, table, (uint64_t)task, column, split);
        }
    }
}

/* The vector that a column's first cell came from, whose levels or time zone no cell tells. */
static SEXP find_origin(struct run_reader *reader, SEXP table, size_t place)
{
    const struct returned *returned = returned_at(reader, place);
    if ((returned->kind.type != CELL_TEXT && returned->kind.type != CELL_TIME) ||
        !reopen(reader, table, returned->first_task))
        return R_NilValue;
    for (size_t column = 0; column < reader->grid.columns; column++) {
        struct cursor vector = cursor_on(grid_vector(&reader->grid, column));
        if (columns_place_of(&reader->columns, column) == place && vector.left > 0)
            return rvalue_read(&vector);
    }
    return R_NilValue;
}

/* The returned `columns` under names other than those `taken`, their `origins`, their `pieces`
 * (see with_pieces in R/table.R), and for each task the number of its `rows`. Once for a reader. */
SEXP run_table(SEXP handle, SEXP taken, SEXP stand_in, SEXP split, SEXP failure_rows)
{
    struct run_reader *reader = run_reader_of(handle);
    struct columns *columns = &reader->columns;
    for (R_xlen_t i = 0; i < Rf_xlength(taken); i++)
        if (!columns_reserve(columns, Rf_translateCharUTF8(STRING_ELT(taken, i))))
            refuse("not enough memory for the results");
    SEXP table = PROTECT(Rf_mkNamed(
        VECSXP, (const char *[]){"columns", "origins", "pieces", "rows", "stand_ins", ""}));
    SET_VECTOR_ELT(table, ROWS, Rf_allocVector(INTSXP, (R_xlen_t)reader->tasks));
    const R_xlen_t total = survey(reader, table, stand_in, Rf_asLogical(failure_rows) == TRUE);

    const R_xlen_t count = (R_xlen_t)(columns->count - columns->reserved);
    SEXP vectors = SET_VECTOR_ELT(table, COLUMNS, Rf_allocVector(VECSXP, count));
    SEXP origins = SET_VECTOR_ELT(table, ORIGINS, Rf_allocVector(VECSXP, count));
    SET_VECTOR_ELT(table, PIECES, Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        const size_t place = columns->reserved + (size_t)i;
        SET_STRING_ELT(names, i, string_of(columns_name(columns, place), CE_UTF8));
        SET_VECTOR_ELT(vectors, i, vector_new(&returned_at(reader, place)->kind, total));
        SET_VECTOR_ELT(origins, i, find_origin(reader, table, place));
    }
    Rf_setAttrib(vectors, R_NamesSymbol, names);
    fill(reader, table, split);
    UNPROTECT(2);
    return table;
}

SEXP run_fits_table(SEXP handle, SEXP object)
{
    struct run_reader *reader = run_reader_of(handle);
    return Rf_ScalarLogical(grid_open(&reader->grid, encode(reader, object)) == GRID_TABLE);
}

/* Without `vectors`, this finds their kinds. */
static void pass_inputs(struct run_reader *reader, struct kind *kinds, SEXP vectors)
{
    const struct tasklist *list = reader->run.ledger->list;
    reader->bytes.size = 0;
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
