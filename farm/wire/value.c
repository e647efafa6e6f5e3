#include "wire/value.h"

#include <math.h>

/* R marks NA by these low 32 bits of a NaN. */
enum { NA_PAYLOAD = 1954 };

double value_na(void)
{
    const uint64_t bits = UINT64_C(0x7ff0000000000000) | NA_PAYLOAD;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

bool value_is_na(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) && (uint32_t)bits == NA_PAYLOAD;
}

void value_put_name(struct buffer *buffer, const char *name)
{
    put_counted(buffer, bytes_of(name));
}

void value_put_null(struct buffer *buffer)
{
    value_begin(buffer, VALUE_NULL, 0, false);
}

void value_put_logical(struct buffer *buffer, int32_t truth)
{
    value_begin(buffer, VALUE_LOGICAL, 1, false);
    buffer_add(buffer, &truth, sizeof truth);
}

void value_put_integer(struct buffer *buffer, int32_t number)
{
    value_begin(buffer, VALUE_INTEGER, 1, false);
    buffer_add(buffer, &number, sizeof number);
}

void value_put_text(struct buffer *buffer, struct bytes utf8)
{
    value_begin(buffer, VALUE_TEXT, 1, false);
    value_put_text_item(buffer, utf8, TEXT_UTF8);
}

void value_put_texts(struct buffer *buffer, const char *const *utf8, size_t count)
{
    value_begin(buffer, VALUE_TEXT, count, false);
    for (size_t i = 0; i < count; i++)
        value_put_text_item(buffer, bytes_of(utf8[i]), TEXT_UTF8);
}

void value_put_raw(struct buffer *buffer, struct bytes bytes)
{
    value_begin(buffer, VALUE_RAW, bytes.size, false);
    buffer_add_bytes(buffer, bytes);
}

static void put_text_attribute(struct buffer *buffer, const char *name, const char *text)
{
    value_put_name(buffer, name);
    value_put_text(buffer, bytes_of(text));
}

void value_end_named(struct buffer *buffer, const char *const *names, size_t count)
{
    put_count(buffer, 1);
    value_put_name(buffer, "names");
    value_put_texts(buffer, names, count);
}

void value_end_date(struct buffer *buffer)
{
    put_count(buffer, 1);
    put_text_attribute(buffer, "class", "Date");
}

void value_add_attribute(struct buffer *buffer, size_t section, const char *name)
{
    if (section < buffer->size)
        buffer->data[section]++;
    value_put_name(buffer, name);
}

void value_end_time(struct buffer *buffer)
{
    value_end_time_in(buffer, "UTC");
}

void value_end_time_in(struct buffer *buffer, const char *zone)
{
    static const char *const classes[] = {"POSIXct", "POSIXt"};
    put_count(buffer, 2);
    value_put_name(buffer, "class");
    value_put_texts(buffer, classes, 2);
    put_text_attribute(buffer, "tzone", zone);
}

void value_end_frame(struct buffer *buffer, const char *const *names, size_t count, size_t rows)
{
    const int32_t automatic[] = {VALUE_NA_INTEGER, -(int32_t)rows};
    put_count(buffer, 3);
    value_put_name(buffer, "names");
    value_put_texts(buffer, names, count);
    put_text_attribute(buffer, "class", "data.frame");
    value_put_name(buffer, "row.names");
    value_begin(buffer, VALUE_INTEGER, 2, false);
    buffer_add(buffer, automatic, sizeof automatic);
}

size_t value_item_size(enum value_type type)
{
    static const size_t sizes[] = {
        [VALUE_LOGICAL] = 4,  [VALUE_INTEGER] = 4, [VALUE_DOUBLE] = 8,
        [VALUE_COMPLEX] = 16, [VALUE_RAW] = 1,     [VALUE_SERIALIZED] = 1,
    };
    return sizes[type];
}

static bool read_nested(struct cursor *cursor, struct value *value, int depth)
{
    const struct cursor origin = *cursor;
    const uint8_t tag = cursor_byte(cursor);
    const unsigned type = tag & VALUE_TYPE_BITS;
    const uint64_t length = tag & VALUE_IS_SCALAR ? 1 : cursor_count(cursor);
    *value = (struct value){0};
    if (type > VALUE_SERIALIZED || length > cursor->left || depth > VALUE_DEEPEST ||
        (type == VALUE_NULL && length > 0))
        return cursor_fail(cursor);

    struct value inner;
    struct cursor start = *cursor;
    if (type == VALUE_TEXT)
        for (size_t i = 0; i < length; i++)
            value_next_text(cursor, NULL);
    else if (type == VALUE_LIST)
        for (size_t i = 0; i < length && !cursor->bad; i++)
            read_nested(cursor, &inner, depth + 1);
    else
        cursor_take(cursor, length * value_item_size((enum value_type)type));
    const struct bytes items = {start.at, start.left - cursor->left};

    const uint64_t count = tag & VALUE_HAS_ATTRIBUTES ? cursor_count(cursor) : 0;
    start = *cursor;
    for (size_t i = 0; i < count && !cursor->bad; i++) {
        cursor_counted(cursor);
        read_nested(cursor, &inner, depth + 1);
    }
    if (cursor->bad)
        return false;
    *value = (struct value){(enum value_type)type,
                            length,
                            items,
                            count,
                            {start.at, start.left - cursor->left},
                            {origin.at, origin.left - cursor->left}};
    return true;
}

bool value_read(struct cursor *cursor, struct value *value)
{
    return read_nested(cursor, value, 0);
}

bool value_attribute(const struct value *value, const char *name, struct value *attribute)
{
    struct cursor cursor = cursor_on(value->attributes);
    for (size_t i = 0; i < value->attribute_count; i++) {
        const bool wanted = bytes_equal(cursor_counted(&cursor), bytes_of(name));
        if (value_read(&cursor, attribute) && wanted)
            return true;
    }
    return false;
}

/* Where `text` stands in a text attribute, or SIZE_MAX. */
static size_t find_in_attribute(const struct value *value, const char *name, const char *text)
{
    struct value texts;
    if (!value_attribute(value, name, &texts) || texts.type != VALUE_TEXT)
        return SIZE_MAX;
    struct cursor cursor = cursor_on(texts.items);
    for (size_t i = 0; i < texts.length; i++)
        if (bytes_equal(value_next_text(&cursor, NULL), bytes_of(text)))
            return i;
    return SIZE_MAX;
}

bool value_inherits(const struct value *value, const char *class_name)
{
    return find_in_attribute(value, "class", class_name) != SIZE_MAX;
}

bool value_element(const struct value *list, const char *name, struct value *element)
{
    const size_t index = find_in_attribute(list, "names", name);
    if (list->type != VALUE_LIST || index >= list->length)
        return false;
    struct cursor cursor = cursor_on(list->items);
    for (size_t i = 0; i <= index; i++)
        value_read(&cursor, element);
    return true;
}
