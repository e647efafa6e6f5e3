/* Writes a call's task list into the pool's scratch folder. */

#include <fcntl.h>

#include "pool.h"
#include "rundir/files.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 12 };

enum meaning { PLAIN, DATE, TIME };

struct column {
    SEXP items;
    enum meaning meaning;
    struct bytes attributes; /* what each item of a classed vector ends with */
};

/* An empty vector's attributes follow its tag and its length, which take a byte each. */
static struct column open_column(struct pool *pool, SEXP items, SEXP empty)
{
    struct column column = {items, PLAIN, {0}};
    if (empty == R_NilValue)
        return column;
    column.meaning = Rf_inherits(empty, "Date")      ? DATE
                     : Rf_inherits(empty, "POSIXct") ? TIME
                                                     : PLAIN;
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

static struct bytes text_at(SEXP texts, R_xlen_t row)
{
    SEXP string = STRING_ELT(texts, row);
    return bytes_of(Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string)
                                                      : CHAR(string));
}

/* `field` is the item as put_item wrote it. */
static void identify(struct identity *identity, const struct column *column, R_xlen_t row,
                     struct bytes field)
{
    static void (*const adders[])(struct identity *, double) = {
        [PLAIN] = identity_add_number, [DATE] = identity_add_date, [TIME] = identity_add_time};
    SEXP items = column->items;
    if (TYPEOF(items) == REALSXP)
        adders[column->meaning](identity, REAL_ELT(items, row));
    else if (TYPEOF(items) == INTSXP && INTEGER_ELT(items, row) != NA_INTEGER)
        adders[column->meaning](identity, INTEGER_ELT(items, row));
    else if (TYPEOF(items) == LGLSXP && LOGICAL_ELT(items, row) != NA_LOGICAL)
        identity_add_logical(identity, LOGICAL_ELT(items, row));
    else if (TYPEOF(items) == STRSXP && STRING_ELT(items, row) != NA_STRING)
        identity_add_text(identity, text_at(items, row));
    else if (TYPEOF(items) == VECSXP)
        identity_add_label(identity, field);
    else
        identity_add_missing(identity);
}

static void add_row(struct pool *pool, const struct layout *layout, const struct column *columns,
                    R_xlen_t index)
{
    struct buffer *fields = &pool->bytes;
    const bool by_cells = !layout->positional && layout->label_count == 0;
    fields->size = 0;
    for (size_t i = 0; i < layout->field_count; i++) {
        const size_t start = fields->size;
        put_item(fields, &columns[i], index);
        if (by_cells)
            identify(&pool->identity, &columns[i], index,
                     (struct bytes){fields->data + start, fields->size - start});
    }
    for (size_t i = 0; i < layout->label_count; i++)
        identity_add_label(&pool->identity, text_at(columns[layout->labels[i]].items, index));
    struct row row = {.fields = buffer_bytes(fields)};
    if (fields->failed ||
        (!layout->positional &&
         !(by_cells ? identity_end_row : identity_end_labels)(&pool->identity, &row.identity)))
        refuse("not enough memory for the tasks");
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
                           Rf_asLogical(member(table, "positional")) == TRUE};
}

/* The table has `rows`, named `columns` that are lists or logical, numeric or text vectors, and for
 * those with a class their `empties`. `shown`, `labels` and `positional` are as in struct layout.
 */
SEXP tasks_write(SEXP handle, SEXP table)
{
    struct pool *pool = pool_of(handle);
    const struct layout layout = lay_out(table);
    SEXP items = member(table, "columns");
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
        add_row(pool, &layout, columns, i);
        if ((i + 1) % ROWS_BETWEEN_CHECKS == 0 || pool->bytes.size > ROWS_BETWEEN_CHECKS) {
            vmaxset(allocations);
            R_CheckUserInterrupt();
        }
    }
    if (!tasklist_end(&pool->writer, &error))
        refuse(error.text);
    return R_NilValue;
}
