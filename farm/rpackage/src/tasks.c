/* Sends a call's rows. */

#include "pool.h"

/* In bytes: of one message, and of all that goes out before rank 0 must ask for more. */
enum { MESSAGE_SIZE = 64 << 10, PORTION_SIZE = 32 << 20 };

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

struct rows {
    uint64_t count;
    const struct column *columns;
    size_t column_count;
    SEXP identities;
};

static struct rows open_rows(struct pool *pool, SEXP table)
{
    SEXP items = member(table, "columns");
    SEXP empties = member(table, "empties");
    const size_t count = (size_t)Rf_xlength(items);
    struct column *columns = (struct column *)R_alloc(count + 1, sizeof *columns);
    for (R_xlen_t i = 0; i < Rf_xlength(items); i++)
        columns[i] = open_column(pool, VECTOR_ELT(items, i),
                                 i < Rf_xlength(empties) ? VECTOR_ELT(empties, i) : R_NilValue);
    return (struct rows){(uint64_t)Rf_asReal(member(table, "rows")), columns, count,
                         member(table, "identities")};
}

static void put_row(struct pool *pool, const struct rows *rows, uint64_t index, struct buffer *body)
{
    struct buffer *fields = &pool->bytes;
    fields->size = 0;
    for (size_t i = 0; i < rows->column_count; i++)
        put_item(fields, &rows->columns[i], (R_xlen_t)index);
    if (rows->identities != R_NilValue)
        buffer_add(body, RAW(rows->identities) + index * sizeof(struct hash), sizeof(struct hash));
    put_counted(body, buffer_bytes(fields));
    body->failed |= fields->failed;
}

/* Sends the next portion of a table, which has `rows`, named `columns` that are lists or logical,
 * numeric or text vectors, and for those with a class their `empties`. `shown` and `labels` are as
 * in struct layout. Without `identities`, from keys_identities, a row is known by its position.
 * With `bound`, each row is for the worker of its number. */
SEXP tasks_send(SEXP handle, SEXP table)
{
    struct pool *pool = pool_of(handle);
    const struct rows rows = open_rows(pool, table);
    const bool bound = member(table, "bound") != R_NilValue;
    const void *allocations = vmaxget();
    for (size_t sent = 0; pool->rows_sent < rows.count && sent < PORTION_SIZE;) {
        struct buffer *body =
            pool_say(pool, POOL_ROWS, bound ? (uint32_t)pool->rows_sent + 1 : POOL_ANY_WORKER);
        put_word(body, pool->rows_sent);
        do
            put_row(pool, &rows, pool->rows_sent++, body);
        while (!bound && pool->rows_sent < rows.count && body->size - pool->whole < MESSAGE_SIZE);
        sent += body->size - pool->whole;
        pool_said(pool);
        if (pool->rows_sent == rows.count)
            break; /* so a small call is one write */
        pool_flush(pool);
        vmaxset(allocations);
        R_CheckUserInterrupt();
    }
    pool_tell(pool, pool->rows_sent < rows.count ? POOL_ROWS_WAIT : POOL_NO_MORE);
    return R_NilValue;
}
