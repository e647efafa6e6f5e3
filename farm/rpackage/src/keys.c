/* What a data frame's columns say of its rows: their identities, their groups and their order. */

#include "package.h"
#include "table/grouping.h"
#include "table/identity.h"
#include "table/sort.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 12 };

struct hashing {
    SEXP columns;
    R_xlen_t rows;
    void (*add)(struct hashing *hashing, SEXP column, R_xlen_t row);
    void (*keep)(struct hashing *hashing, R_xlen_t row, struct hash hash);
    SEXP result;
    struct identity identity;
    struct grouping grouping;
    struct buffer item;
};

static struct bytes text_at(SEXP texts, R_xlen_t row)
{
    SEXP string = STRING_ELT(texts, row);
    return bytes_of(Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string)
                                                      : CHAR(string));
}

static void add_number(struct identity *identity, SEXP column, double number)
{
    if (Rf_inherits(column, "Date"))
        identity_add_date(identity, number);
    else if (Rf_inherits(column, "POSIXct"))
        identity_add_time(identity, number);
    else
        identity_add_number(identity, number);
}

static void add_cell(struct hashing *hashing, SEXP column, R_xlen_t row)
{
    struct identity *identity = &hashing->identity;
    const int type = TYPEOF(column);
    if (type == REALSXP) {
        add_number(identity, column, REAL_ELT(column, row));
    } else if (type == INTSXP && INTEGER_ELT(column, row) != NA_INTEGER) {
        add_number(identity, column, INTEGER_ELT(column, row));
    } else if (type == LGLSXP && LOGICAL_ELT(column, row) != NA_LOGICAL) {
        identity_add_logical(identity, LOGICAL_ELT(column, row));
    } else if (type == STRSXP && STRING_ELT(column, row) != NA_STRING) {
        identity_add_text(identity, text_at(column, row));
    } else if (type == VECSXP) {
        hashing->item.size = 0;
        rvalue_put(&hashing->item, VECTOR_ELT(column, row));
        identity_add_label(identity, buffer_bytes(&hashing->item));
    } else {
        identity_add_missing(identity);
    }
}

/* Text or a double, to the last bit; but zeros are one value, and so are all NaN other than NA. */
static void add_exactly(struct hashing *hashing, SEXP column, R_xlen_t row)
{
    const bool text = TYPEOF(column) == STRSXP;
    const double number = text ? 0 : REAL_ELT(column, row) + 0.0;
    if (text && STRING_ELT(column, row) != NA_STRING)
        identity_add_label(&hashing->identity, text_at(column, row));
    else if (text || ISNAN(number))
        identity_add_number(&hashing->identity, text ? NA_REAL : number);
    else
        identity_add_label(&hashing->identity,
                           (struct bytes){(const uint8_t *)&number, sizeof number});
}

static void keep_hash(struct hashing *hashing, R_xlen_t row, struct hash hash)
{
    memcpy(RAW(hashing->result) + (size_t)row * sizeof hash, &hash, sizeof hash);
}

static void keep_numbered(struct hashing *hashing, R_xlen_t row, struct hash hash)
{
    if (!identity_number_row(&hashing->identity, &hash))
        refuse("not enough memory for the tasks");
    keep_hash(hashing, row, hash);
}

static void keep_group(struct hashing *hashing, R_xlen_t row, struct hash hash)
{
    if (!(INTEGER(hashing->result)[row] = (int)grouping_number(&hashing->grouping, hash)))
        refuse("not enough memory for the groups");
}

static SEXP hash_rows(void *data)
{
    struct hashing *hashing = data;
    const void *allocations = vmaxget();
    for (R_xlen_t row = 0; row < hashing->rows; row++) {
        for (R_xlen_t i = 0; i < XLENGTH(hashing->columns); i++)
            hashing->add(hashing, VECTOR_ELT(hashing->columns, i), row);
        struct hash hash;
        if (!identity_end_labels(&hashing->identity, &hash))
            refuse("not enough memory for the tasks");
        hashing->keep(hashing, row, hash);
        if ((row + 1) % ROWS_BETWEEN_CHECKS == 0) {
            vmaxset(allocations);
            R_CheckUserInterrupt();
        }
    }
    return hashing->result;
}

static void release(void *data)
{
    struct hashing *hashing = data;
    identity_free(&hashing->identity);
    grouping_free(&hashing->grouping);
    buffer_free(&hashing->item);
}

static SEXP run(struct hashing hashing, SEXP result)
{
    hashing.result = PROTECT(result);
    R_ExecWithCleanup(hash_rows, &hashing, release, &hashing);
    UNPROTECT(1);
    return result;
}

/* Each row's identity, as bytes for tasks_write. The `rule` is one of table/identity.h's:
 * "labels" for text as it is spelled, "cells" for values, and "rows" to number identical ones. */
SEXP keys_identities(SEXP columns, SEXP rows, SEXP rule)
{
    const char *name = CHAR(Rf_asChar(rule));
    const struct hashing hashing = {columns, Rf_asInteger(rows),
                                    strcmp(name, "labels") == 0 ? add_exactly : add_cell,
                                    .keep = strcmp(name, "rows") == 0 ? keep_numbered : keep_hash};
    return run(hashing, Rf_allocVector(RAWSXP, hashing.rows * (R_xlen_t)sizeof(struct hash)));
}

/* Each row's group by one or more columns of doubles or text. */
SEXP keys_groups(SEXP columns)
{
    const struct hashing hashing = {columns, XLENGTH(VECTOR_ELT(columns, 0)), add_exactly,
                                    .keep = keep_group};
    return run(hashing, Rf_allocVector(INTSXP, hashing.rows));
}

struct column_sorter {
    struct sorter sorter;
    SEXP columns;
};

static struct sort_key key_of(const struct sorter *sorter, size_t row, size_t index)
{
    SEXP column = VECTOR_ELT(((const struct column_sorter *)sorter)->columns, (R_xlen_t)index);
    if (TYPEOF(column) == REALSXP)
        return (struct sort_key){SORT_NUMBER, .number = REAL_ELT(column, (R_xlen_t)row)};
    SEXP string = STRING_ELT(column, (R_xlen_t)row);
    return (struct sort_key){string == NA_STRING ? SORT_MISSING : SORT_BYTES,
                             .text = bytes_of(CHAR(string))};
}

/* The `rows` in order of columns of doubles or text, and the first that is in a `tie`, or 0. */
SEXP keys_order(SEXP columns)
{
    const struct column_sorter sorter = {{(size_t)XLENGTH(columns), key_of}, columns};
    const size_t count = (size_t)XLENGTH(VECTOR_ELT(columns, 0));
    struct sort_item *items = (struct sort_item *)R_alloc(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i].row = i;
    const size_t tie = sort_items(&sorter.sorter, items, count);
    SEXP order = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"rows", "tie", ""}));
    int *rows = INTEGER(SET_VECTOR_ELT(order, 0, Rf_allocVector(INTSXP, (R_xlen_t)count)));
    for (size_t i = 0; i < count; i++)
        rows[i] = (int)items[i].row + 1;
    SET_VECTOR_ELT(order, 1, Rf_ScalarInteger(tie > 0 ? rows[tie] : 0));
    UNPROTECT(1);
    return order;
}
