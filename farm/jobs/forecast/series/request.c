#include "jobs/forecast/series/series.h"

void request_put(const struct request *request, const char *model, struct buffer *setup)
{
    static const char *const names[] = {"kind",    "model",     "horizon",
                                        "holdout", "frequency", "levels"};
    const size_t count = sizeof names / sizeof *names;
    value_begin(setup, VALUE_LIST, count, true);
    value_put_text(setup, bytes_of("forecast"));
    value_put_text(setup, bytes_of(model));
    value_put_integer(setup, (int32_t)request->horizon);
    value_put_integer(setup, request->holdout);
    value_put_integer(setup, request->frequency);
    value_begin(setup, VALUE_DOUBLE, request->level_count, false);
    buffer_add(setup, request->levels, request->level_count * sizeof *request->levels);
    value_end_named(setup, names, count);
}

/* Negative if it is not there. */
static int32_t integer_of(const struct value *list, const char *name)
{
    struct value item;
    return value_element(list, name, &item) && item.type == VALUE_INTEGER && item.length == 1
               ? value_integer_at(&item, 0)
               : -1;
}

bool request_read(struct request *request, struct bytes setup)
{
    struct cursor cursor = cursor_on(setup);
    struct value list;
    struct value levels;
    if (!value_read(&cursor, &list) || !value_element(&list, "levels", &levels) ||
        levels.type != VALUE_DOUBLE || levels.length > MOST_LEVELS)
        return false;
    const int32_t horizon = integer_of(&list, "horizon");
    *request = (struct request){(size_t)horizon, integer_of(&list, "holdout") > 0,
                                integer_of(&list, "frequency"), .level_count = levels.length};
    for (size_t i = 0; i < levels.length; i++)
        request->levels[i] = value_double_at(&levels, i);
    return horizon > 0 && request->frequency >= 0;
}
