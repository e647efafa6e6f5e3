#ifndef WIRE_VALUE_H
#define WIRE_VALUE_H

/* R values as bytes that C can read without R: vectors and lists with their attributes. Anything
 * else (a closure, an environment, an S4 object, a list that holds one) is one VALUE_SERIALIZED
 * node in R's own format. docs/format.md has the layout. */

#include "wire/cursor.h"

enum value_type {
    VALUE_NULL,
    VALUE_LOGICAL, /* int32 items */
    VALUE_INTEGER, /* int32 items */
    VALUE_DOUBLE,
    VALUE_COMPLEX,
    VALUE_TEXT,
    VALUE_RAW,
    VALUE_LIST,
    VALUE_SERIALIZED, /* byte items */
};

enum text_kind { TEXT_MISSING, TEXT_UTF8, TEXT_NATIVE, TEXT_BYTES };

enum {
    VALUE_TYPE_BITS = 0x0f,
    VALUE_IS_SCALAR = 0x10,
    VALUE_HAS_ATTRIBUTES = 0x20,
    VALUE_DEEPEST = 64,
};

#define VALUE_NA_INTEGER INT32_MIN

/* R's NA_real_, and the test that tells it from other NaNs. */
double value_na(void);
bool value_is_na(double number);

/* Writing: value_begin, `length` items, and then, if `attributes` was true, put_count and that
 * many pairs of value_put_name and a value. Numbers are written as they are in memory. */
static inline void value_begin(struct buffer *buffer, enum value_type type, size_t length,
                               bool attributes)
{
    buffer_add_byte(buffer, (uint8_t)((unsigned)type | (length == 1 ? VALUE_IS_SCALAR : 0U) |
                                      (attributes ? VALUE_HAS_ATTRIBUTES : 0U)));
    if (length != 1)
        put_count(buffer, length);
}

static inline void value_put_text_item(struct buffer *buffer, struct bytes text,
                                       enum text_kind kind)
{
    put_count(buffer, (uint64_t)text.size << 2 | kind);
    buffer_add_bytes(buffer, text);
}

void value_put_name(struct buffer *buffer, const char *name);

/* Whole values without attributes. */
void value_put_null(struct buffer *buffer);
void value_put_logical(struct buffer *buffer, int32_t truth);
void value_put_integer(struct buffer *buffer, int32_t number);
void value_put_text(struct buffer *buffer, struct bytes utf8);
void value_put_texts(struct buffer *buffer, const char *const *utf8, size_t count);
void value_put_raw(struct buffer *buffer, struct bytes bytes);

/* The whole attribute section of: a named vector or list; a Date (days since 1970); a POSIXct in
 * UTC (seconds since 1970); a data frame. */
void value_end_named(struct buffer *buffer, const char *const *names, size_t count);
void value_end_date(struct buffer *buffer);
void value_end_time(struct buffer *buffer);
void value_end_frame(struct buffer *buffer, const char *const *names, size_t count, size_t rows);

/* A POSIXct that R shows in a zone of the tz database. */
void value_end_time_in(struct buffer *buffer, const char *zone);

/* Extends the attribute section that starts at offset `section` and ends the buffer, up to 127
 * attributes. The new one's value must follow. */
void value_add_attribute(struct buffer *buffer, size_t section, const char *name);

/* An attribute of times: each one's offset from UTC in seconds, or NA. */
#define VALUE_OFFSETS "utc_offsets"

/* A view into checked bytes. */
struct value {
    enum value_type type;
    size_t length;
    struct bytes items; /* of a list: `length` values; of text: see value_next_text */
    size_t attribute_count;
    struct bytes attributes; /* pairs of cursor_counted and a value */
    struct bytes whole;
};

/* Checks and steps over one value. After success no accessor can leave its bytes. */
bool value_read(struct cursor *cursor, struct value *value);

/* The bytes of an item, or 0 if they vary. */
size_t value_item_size(enum value_type type);

bool value_attribute(const struct value *value, const char *name, struct value *attribute);
bool value_inherits(const struct value *value, const char *class_name);

/* An element of a named list. */
bool value_element(const struct value *list, const char *name, struct value *element);

static inline int32_t value_integer_at(const struct value *value, size_t index)
{
    int32_t number;
    memcpy(&number, value->items.data + index * sizeof number, sizeof number);
    return number;
}

static inline double value_double_at(const struct value *value, size_t index)
{
    double number;
    memcpy(&number, value->items.data + index * sizeof number, sizeof number);
    return number;
}

/* Reads one item from a cursor on a text value's items. `kind` may be NULL. */
static inline struct bytes value_next_text(struct cursor *items, enum text_kind *kind)
{
    const uint64_t head = cursor_count(items);
    if (kind)
        *kind = (enum text_kind)(head & 3);
    return cursor_take(items, head >> 2);
}

#endif
