#include "wire/rvalue/classes.h"

static void check(const struct cursor *cursor)
{
    if (cursor->bad)
        Rf_error("a stored value is damaged");
}

static void read_bytes(R_inpstream_t stream, void *into, int size)
{
    cursor_copy(stream->data, into, (size_t)size);
    check(stream->data);
}

static int read_byte(R_inpstream_t stream)
{
    uint8_t byte;
    read_bytes(stream, &byte, 1);
    return byte;
}

SEXP rvalue_unserialize(struct bytes bytes)
{
    struct cursor cursor = cursor_on(bytes);
    struct R_inpstream_st stream;
    R_InitInPStream(&stream, &cursor, R_pstream_any_format, read_byte, read_bytes, NULL,
                    R_NilValue);
    return R_Unserialize(&stream);
}

static SEXP read_serialized(struct bytes bytes)
{
    SEXP object = PROTECT(rvalue_unserialize(bytes));
    load_formal_packages(object);
    UNPROTECT(1);
    return object;
}

static SEXP make_string(struct bytes text, enum text_kind kind)
{
    static const cetype_t encodings[] = {
        [TEXT_UTF8] = CE_UTF8, [TEXT_NATIVE] = CE_NATIVE, [TEXT_BYTES] = CE_BYTES};
    if (kind == TEXT_MISSING)
        return NA_STRING;
    return Rf_mkCharLenCE(text.size ? (const char *)text.data : "", (int)text.size,
                          encodings[kind]);
}

static uint8_t *items_of(SEXP vector, enum value_type type)
{
    switch (type) {
    case VALUE_LOGICAL:
        return (uint8_t *)LOGICAL(vector);
    case VALUE_INTEGER:
        return (uint8_t *)INTEGER(vector);
    case VALUE_DOUBLE:
        return (uint8_t *)REAL(vector);
    case VALUE_COMPLEX:
        return (uint8_t *)COMPLEX(vector);
    default:
        return RAW(vector);
    }
}

static SEXP read_nested(struct cursor *cursor, int depth)
{
    static const SEXPTYPE r_types[] = {NILSXP,  LGLSXP, INTSXP, REALSXP,
                                       CPLXSXP, STRSXP, RAWSXP, VECSXP};
    const uint8_t tag = cursor_byte(cursor);
    const enum value_type type = (enum value_type)(tag & VALUE_TYPE_BITS);
    const uint64_t length = tag & VALUE_IS_SCALAR ? 1 : cursor_count(cursor);
    if (type > VALUE_SERIALIZED || length > cursor->left || depth > VALUE_DEEPEST)
        cursor_fail(cursor);
    check(cursor);
    if (type == VALUE_NULL)
        return R_NilValue;
    if (type == VALUE_SERIALIZED)
        return read_serialized(cursor_take(cursor, length));

    SEXP object = PROTECT(Rf_allocVector(r_types[type], (R_xlen_t)length));
    if (type == VALUE_TEXT) {
        for (R_xlen_t i = 0; i < (R_xlen_t)length; i++) {
            enum text_kind kind;
            const struct bytes text = value_next_text(cursor, &kind);
            SET_STRING_ELT(object, i, make_string(text, kind));
        }
    } else if (type == VALUE_LIST) {
        for (R_xlen_t i = 0; i < (R_xlen_t)length; i++)
            SET_VECTOR_ELT(object, i, read_nested(cursor, depth + 1));
    } else if (length > 0) {
        cursor_copy(cursor, items_of(object, type), length * value_item_size(type));
    }
    for (uint64_t count = tag & VALUE_HAS_ATTRIBUTES ? cursor_count(cursor) : 0; count > 0;
         count--) {
        SEXP name = Rf_installTrChar(PROTECT(make_string(cursor_counted(cursor), TEXT_UTF8)));
        Rf_setAttrib(object, name, PROTECT(read_nested(cursor, depth + 1)));
        UNPROTECT(2);
    }
    check(cursor);
    UNPROTECT(1);
    return object;
}

SEXP rvalue_read(struct cursor *cursor)
{
    return read_nested(cursor, 0);
}
