#include <math.h>
#include <stdlib.h>

#include "engine/convert.h"
#include "wire/value.h"

struct rankfarm_arguments {
    struct buffer fields;
};

rankfarm_arguments *rankfarm_arguments_new(void)
{
    return calloc(1, sizeof(rankfarm_arguments));
}

void rankfarm_arguments_clear(rankfarm_arguments *arguments)
{
    buffer_clear(&arguments->fields);
    arguments->fields.failed = false;
}

void rankfarm_arguments_free(rankfarm_arguments *arguments)
{
    if (arguments)
        buffer_free(&arguments->fields);
    free(arguments);
}

bool rankfarm_arguments_add_doubles(rankfarm_arguments *arguments, const double *numbers,
                                    size_t count)
{
    value_begin(&arguments->fields, VALUE_DOUBLE, count, false);
    buffer_add(&arguments->fields, numbers, count * sizeof *numbers);
    return !arguments->fields.failed;
}

bool rankfarm_arguments_add_integers(rankfarm_arguments *arguments, const int32_t *numbers,
                                     size_t count)
{
    value_begin(&arguments->fields, VALUE_INTEGER, count, false);
    buffer_add(&arguments->fields, numbers, count * sizeof *numbers);
    return !arguments->fields.failed;
}

bool rankfarm_arguments_add_matrix(rankfarm_arguments *arguments, const double *by_column,
                                   int32_t rows, int32_t columns)
{
    if (rows < 0 || columns < 0)
        return false;
    const size_t count = (size_t)rows * (size_t)columns;
    value_begin(&arguments->fields, VALUE_DOUBLE, count, true);
    buffer_add(&arguments->fields, by_column, count * sizeof *by_column);
    put_count(&arguments->fields, 1);
    value_put_name(&arguments->fields, "dim");
    return rankfarm_arguments_add_integers(arguments, (const int32_t[]){rows, columns}, 2);
}

bool rankfarm_arguments_add_text(rankfarm_arguments *arguments, const char *text)
{
    value_put_text(&arguments->fields, bytes_of(text));
    return !arguments->fields.failed;
}

rankfarm_bytes rankfarm_arguments_bytes(const rankfarm_arguments *arguments)
{
    return arguments ? bytes_out(buffer_bytes(&arguments->fields)) : (rankfarm_bytes){0};
}

static struct value view(rankfarm_bytes bytes)
{
    struct cursor cursor = cursor_on(bytes_in(bytes));
    struct value value;
    value_read(&cursor, &value);
    return value;
}

ptrdiff_t rankfarm_value_doubles(rankfarm_bytes bytes, double *numbers, size_t capacity)
{
    const struct value value = view(bytes);
    if (value.type != VALUE_DOUBLE && value.type != VALUE_INTEGER && value.type != VALUE_LOGICAL)
        return -1;
    for (size_t i = 0; i < value.length && i < capacity; i++) {
        if (value.type == VALUE_DOUBLE)
            numbers[i] = value_double_at(&value, i);
        else if (value_integer_at(&value, i) == VALUE_NA_INTEGER)
            numbers[i] = NAN;
        else
            numbers[i] = value_integer_at(&value, i);
    }
    return (ptrdiff_t)value.length;
}

bool rankfarm_value_text(rankfarm_bytes bytes, size_t index, rankfarm_bytes *text)
{
    const struct value value = view(bytes);
    if (value.type != VALUE_TEXT || index >= value.length)
        return false;
    struct cursor items = cursor_on(value.items);
    enum text_kind kind = TEXT_MISSING;
    for (size_t i = 0; i <= index; i++)
        *text = bytes_out(value_next_text(&items, &kind));
    return kind != TEXT_MISSING;
}

bool rankfarm_value_element(rankfarm_bytes list, const char *name, rankfarm_bytes *element)
{
    const struct value value = view(list);
    struct value found;
    if (!value_element(&value, name, &found))
        return false;
    *element = bytes_out(found.whole);
    return true;
}
