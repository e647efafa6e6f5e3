/* Writes a call's task list into the pool's scratch folder. */

#include <fcntl.h>

#include "pool.h"
#include "rundir/files.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 12 };

struct column {
    SEXP items;
    struct bytes attributes; /* what each item of a classed vector ends with */
};

/* An empty vector's attributes follow its tag and its length, which take a byte each. */
static struct column open_column(struct pool *pool, SEXP items, SEXP empty)
{
    struct column column = {items, {0}};
    if (empty == R_NilValue)
        return column;
    pool->bytes.size = 0;
    rvalue_put(&pool->bytes, empty);
    const size_t size = pool->bytes.size - 2;
    column.attributes =
        (struct bytes){memcpy(R_alloc(size + 1, 1), pool->bytes.data + 2, size), size};
    return column;
}

static void put_string(struct buffer *fields, SEXP string)
{
    if (string == NA_STRING)
        value_put_text_item(fields, (struct bytes){0}, TEXT_MISSING);
    else if (Rf_getCharCE(string) == CE_UTF8 || Rf_getCharCE(string) == CE_LATIN1)
        value_put_text_item(fields, bytes_of(Rf_translateCharUTF8(string)), TEXT_UTF8);
    else
        value_put_text_item(fields, bytes_of(CHAR(string)),
                            Rf_getCharCE(string) == CE_BYTES ? TEXT_BYTES : TEXT_NATIVE);
}

static void put_item(struct buffer *fields, const struct column *column, R_xlen_t row)
{
    SEXP items = column->items;
    const bool classed = column->attributes.size > 0;
    switch (TYPEOF(items)) {
    case LGLSXP:
        value_begin(fields, VALUE_LOGICAL, 1, classed);
        buffer_add(fields, &(int){LOGICAL_ELT(items, row)}, sizeof(int));
        break;
    case INTSXP:
        value_begin(fields, VALUE_INTEGER, 1, classed);
        buffer_add(fields, &(int){INTEGER_ELT(items, row)}, sizeof(int));
        break;
    case REALSXP:
        value_begin(fields, VALUE_DOUBLE, 1, classed);
        put_double(fields, REAL_ELT(items, row));
        break;
    case STRSXP:
        value_begin(fields, VALUE_TEXT, 1, classed);
        put_string(fields, STRING_ELT(items, row));
        break;
    default:
        rvalue_put(fields, VECTOR_ELT(items, row));
    }
    buffer_add_bytes(fields, column->attributes);
}

static void add_row(struct pool *pool, const struct layout *layout, const struct column *columns,
                    SEXP identities, R_xlen_t index)
{
    struct buffer *fields = &pool->bytes;
    fields->size = 0;
    for (size_t i = 0; i < layout->field_count; i++)
        put_item(fields, &columns[i], index);
    if (fields->failed)
        refuse("not enough memory for the tasks");
    struct row row = {.fields = buffer_bytes(fields)};
    if (!layout->positional)
        memcpy(&row.identity, RAW(identities) + (size_t)index * sizeof row.identity,
               sizeof row.identity);
    tasklist_add(&pool->writer, &row);
}

static struct layout lay_out(SEXP table)
{
    SEXP names = Rf_getAttrib(member(table, "columns"), R_NamesSymbol);
    SEXP labels = member(table, "labels");
    const size_t count = (size_t)Rf_xlength(names);
    const char **texts = (const char **)R_alloc(count + 1, sizeof *texts);
    size_t *places = (size_t *)R_alloc(count + 1, sizeof *places);
    for (size_t i = 0; i < count; i++)
        texts[i] = Rf_translateCharUTF8(STRING_ELT(names, (R_xlen_t)i));
    for (R_xlen_t i = 0; i < Rf_xlength(labels); i++)
        places[i] = (size_t)INTEGER_ELT(labels, i) - 1;
    return (struct layout){count,
                           texts,
                           (size_t)Rf_asInteger(member(table, "shown")),
                           places,
                           (size_t)Rf_xlength(labels),
                           member(table, "identities") == R_NilValue};
}

/* The table has `rows`, named `columns` that are lists or logical, numeric or text vectors, and for
 * those with a class their `empties`. `shown` and `labels` are as in struct layout. Without
 * `identities`, from keys_identities, a row is known by its position. */
SEXP tasks_write(SEXP handle, SEXP table)
{
    struct pool *pool = pool_of(handle);
    const struct layout layout = lay_out(table);
    SEXP items = member(table, "columns");
    SEXP identities = member(table, "identities");
    SEXP empties = member(table, "empties");
    struct column *columns = (struct column *)R_alloc(layout.field_count + 1, sizeof *columns);
    for (R_xlen_t i = 0; i < Rf_xlength(items); i++)
        columns[i] = open_column(pool, VECTOR_ELT(items, i),
                                 i < Rf_xlength(empties) ? VECTOR_ELT(empties, i) : R_NilValue);

    struct error error;
    const struct path path = path_join(pool->scratch.text, FILE_TASKS);
    if ((pool->tasks = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) < 0) {
        error_system(&error, "cannot write %s", path.text);
        refuse(error.text);
    }
    tasklist_begin(&pool->writer, pool->tasks, path.text, &layout);
    const void *allocations = vmaxget();
    for (R_xlen_t i = 0, rows = (R_xlen_t)Rf_asReal(member(table, "rows")); i < rows; i++) {
        add_row(pool, &layout, columns, identities, i);
        if ((i + 1) % ROWS_BETWEEN_CHECKS == 0 || pool->bytes.size > ROWS_BETWEEN_CHECKS) {
            vmaxset(allocations);
            R_CheckUserInterrupt();
        }
    }
    if (!tasklist_end(&pool->writer, &error))
        refuse(error.text);
    return R_NilValue;
}
