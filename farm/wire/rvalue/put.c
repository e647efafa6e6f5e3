#include "wire/rvalue/rvalue.h"

static void write_bytes(R_outpstream_t stream, void *data, int size)
{
    buffer_add(stream->data, data, (size_t)size);
}

static void write_byte(R_outpstream_t stream, int byte)
{
    buffer_add_byte(stream->data, (uint8_t)byte);
}

/* The length is not known beforehand, so it is a count padded to a fixed width. */
static void put_serialized(struct buffer *buffer, SEXP object)
{
    enum { WIDTH = 8 };
    buffer_add_byte(buffer, VALUE_SERIALIZED);
    put_word(buffer, 0);
    const size_t start = buffer->size;
    struct R_outpstream_st stream;
    R_InitOutPStream(&stream, buffer, R_pstream_binary_format, 3, write_byte, write_bytes, NULL,
                     R_NilValue);
    R_Serialize(object, &stream);
    for (size_t i = 0, size = buffer->size - start; i < WIDTH && !buffer->failed; i++, size >>= 7)
        buffer->data[start - WIDTH + i] = (uint8_t)((size & 0x7f) | (i + 1 < WIDTH ? 0x80 : 0));
}

static void put_string(struct buffer *buffer, SEXP string)
{
    const cetype_t encoding = Rf_getCharCE(string);
    const struct bytes text = {(const uint8_t *)CHAR(string), (size_t)LENGTH(string)};
    if (string == NA_STRING)
        value_put_text_item(buffer, (struct bytes){0}, TEXT_MISSING);
    else if (encoding == CE_LATIN1)
        value_put_text_item(buffer, bytes_of(Rf_translateCharUTF8(string)), TEXT_UTF8);
    else
        value_put_text_item(buffer, text,
                            encoding == CE_UTF8    ? TEXT_UTF8
                            : encoding == CE_BYTES ? TEXT_BYTES
                                                   : TEXT_NATIVE);
}

static bool put_plain(struct buffer *buffer, SEXP object, int depth);

static void put_any(struct buffer *buffer, SEXP object, int depth)
{
    const size_t start = buffer->size;
    if (!put_plain(buffer, object, depth)) {
        buffer->size = start;
        put_serialized(buffer, object);
    }
}

static SEXP evaluate(SEXP call)
{
    SEXP value = Rf_eval(PROTECT(call), R_BaseEnv);
    UNPROTECT(1);
    return value;
}

/* An odd attribute, such as a data.table's pointer, should not stop a table from being one. In
 * other lists it may share an environment with the rest, so the whole is serialised together. */
static bool put_attributes(struct buffer *buffer, SEXP object, int depth)
{
    const bool lenient =
        depth == 0 && (TYPEOF(object) != VECSXP || Rf_inherits(object, "data.frame"));
    SEXP attributes = PROTECT(evaluate(Rf_lang2(Rf_install("attributes"), object)));
    SEXP names = PROTECT(Rf_getAttrib(attributes, R_NamesSymbol));
    bool plain = true;
    put_count(buffer, (uint64_t)Rf_xlength(attributes));
    for (R_xlen_t i = 0; plain && i < Rf_xlength(attributes); i++) {
        const char *name = Rf_translateCharUTF8(STRING_ELT(names, i));
        SEXP value = VECTOR_ELT(attributes, i);
        if (strcmp(name, "row.names") == 0) { /* in their short form, which keeps them automatic */
            SEXP internal = PROTECT(Rf_ScalarInteger(0));
            value = evaluate(Rf_lang3(Rf_install(".row_names_info"), object, internal));
            UNPROTECT(1);
        }
        PROTECT(value);
        value_put_name(buffer, name);
        if (lenient)
            put_any(buffer, value, depth + 1);
        else
            plain = put_plain(buffer, value, depth + 1);
        UNPROTECT(1);
    }
    UNPROTECT(2);
    return plain;
}

static enum value_type type_of(SEXP object)
{
    switch (TYPEOF(object)) {
    case NILSXP:
        return VALUE_NULL;
    case LGLSXP:
        return VALUE_LOGICAL;
    case INTSXP:
        return VALUE_INTEGER;
    case REALSXP:
        return VALUE_DOUBLE;
    case CPLXSXP:
        return VALUE_COMPLEX;
    case STRSXP:
        return VALUE_TEXT;
    case RAWSXP:
        return VALUE_RAW;
    case VECSXP:
        return VALUE_LIST;
    default:
        return VALUE_SERIALIZED;
    }
}

static bool put_plain(struct buffer *buffer, SEXP object, int depth)
{
    const enum value_type type = type_of(object);
    if (type == VALUE_NULL) {
        value_put_null(buffer);
        return true;
    }
    const bool attributes = ANY_ATTRIB(object);
    if (type == VALUE_SERIALIZED || depth >= VALUE_DEEPEST || (attributes && Rf_isS4(object)))
        return false;

    const R_xlen_t length = XLENGTH(object);
    value_begin(buffer, type, (size_t)length, attributes);
    if (type == VALUE_TEXT) {
        for (R_xlen_t i = 0; i < length; i++)
            put_string(buffer, STRING_ELT(object, i));
    } else if (type == VALUE_LIST) {
        for (R_xlen_t i = 0; i < length; i++)
            if (!put_plain(buffer, VECTOR_ELT(object, i), depth + 1))
                return false;
    } else if (length > 0) {
        buffer_add(buffer, DATAPTR_RO(object), (size_t)length * value_item_size(type));
    }
    return !attributes || put_attributes(buffer, object, depth);
}

void rvalue_put(struct buffer *buffer, SEXP object)
{
    const void *allocations = vmaxget();
    put_any(buffer, object, 0);
    vmaxset(allocations);
    if (buffer->failed) {
        buffer_free(buffer);
        Rf_error("not enough memory to pack a value");
    }
}
