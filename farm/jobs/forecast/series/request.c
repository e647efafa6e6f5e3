#include "jobs/forecast/series/request.h"

#include <math.h>
#include <stdio.h>

#include "wire/value.h"

static void put_doubles(struct buffer *setup, const double *numbers, size_t count)
{
    value_begin(setup, VALUE_DOUBLE, count, false);
    buffer_add(setup, numbers, count * sizeof *numbers);
}

void request_put(const struct request *request, struct buffer *setup)
{
    static const char *const names[] = {
        "kind",    "model",     "horizon",       "holdout",    "frequency",      "levels",
        "origins", "step",      "backtest_only", "regressors", "chooses_lambda", "lambda",
        "minimum", "usual_end", "zoned",         "zone",       "zone_spans"};
    const size_t count = sizeof names / sizeof *names;
    value_begin(setup, VALUE_LIST, count, true);
    value_put_text(setup, bytes_of("forecast"));
    value_begin(setup, VALUE_TEXT, request->method_count, false);
    for (size_t i = 0; i < request->method_count; i++)
        value_put_text_item(setup, bytes_of(request->methods[i]), TEXT_UTF8);
    value_put_integer(setup, (int32_t)request->horizon);
    value_put_integer(setup, request->holdout);
    value_begin(setup, VALUE_INTEGER, request->season_count, false);
    buffer_add(setup, request->seasons, request->season_count * sizeof *request->seasons);
    put_doubles(setup, request->levels, request->level_count);
    value_put_integer(setup, (int32_t)request->origins);
    value_put_integer(setup, (int32_t)request->step);
    value_put_integer(setup, request->backtest_only);
    value_put_integer(setup, (int32_t)request->regressor_count);
    value_put_integer(setup, request->chooses_lambda);
    put_doubles(setup, &request->lambda, 1);
    put_doubles(setup, &request->minimum, 1);
    put_doubles(setup, &request->usual_end, 1);
    value_put_integer(setup, request->zoned);
    value_put_text(setup, bytes_of(request->zone.name));
    value_begin(setup, VALUE_DOUBLE, 2 * request->zone.count, false);
    buffer_add(setup, request->zone.spans, request->zone.count * sizeof *request->zone.spans);
    value_end_named(setup, names, count);
}

/* Empty if it is absent, as most members are from the set-ups of version 0.1.0, or too long. */
static struct value member(const struct value *list, const char *name, enum value_type type,
                           size_t most)
{
    struct value item;
    return value_element(list, name, &item) && item.type == type && item.length <= most
               ? item
               : (struct value){0};
}

static size_t count_of(const struct value *list, const char *name)
{
    const struct value item = member(list, name, VALUE_INTEGER, 1);
    return item.length > 0 && value_integer_at(&item, 0) > 0 ? (size_t)value_integer_at(&item, 0)
                                                             : 0;
}

static double number_of(const struct value *list, const char *name)
{
    const struct value item = member(list, name, VALUE_DOUBLE, 1);
    return item.length > 0 ? value_double_at(&item, 0) : NAN;
}

static void read_lists(struct request *request, const struct value *list)
{
    const struct value methods = member(list, "model", VALUE_TEXT, MOST_METHODS);
    for (struct cursor items = cursor_on(methods.items); request->method_count < methods.length;) {
        const struct bytes name = value_next_text(&items, NULL);
        snprintf(request->methods[request->method_count++], METHOD_NAME_SIZE, "%.*s",
                 BYTES_ARGS(name));
    }
    const struct value seasons = member(list, "frequency", VALUE_INTEGER, MOST_SEASONS);
    for (size_t i = 0; i < seasons.length && value_integer_at(&seasons, i) > 0; i++)
        request->seasons[request->season_count++] = value_integer_at(&seasons, i);
    const struct value levels = member(list, "levels", VALUE_DOUBLE, MOST_LEVELS);
    for (size_t i = 0; i < levels.length; i++)
        request->levels[request->level_count++] = value_double_at(&levels, i);
}

static void read_zone(struct zone *zone, const struct value *list)
{
    struct cursor items = cursor_on(member(list, "zone", VALUE_TEXT, 1).items);
    const struct bytes name = value_next_text(&items, NULL);
    snprintf(zone->name, sizeof zone->name, "%.*s", BYTES_ARGS(name));
    const struct value spans =
        member(list, "zone_spans", VALUE_DOUBLE, 2 * (size_t)ZONE_MOST_SPANS);
    for (size_t i = 0; i + 1 < spans.length; i += 2)
        zone->spans[zone->count++] =
            (struct zone_span){value_double_at(&spans, i), value_double_at(&spans, i + 1)};
}

bool request_read(struct request *request, struct bytes setup)
{
    struct cursor cursor = cursor_on(setup);
    struct value list;
    if (!value_read(&cursor, &list))
        return false;
    *request = (struct request){
        .horizon = count_of(&list, "horizon"),
        .holdout = count_of(&list, "holdout"),
        .origins = count_of(&list, "origins"),
        .step = count_of(&list, "step"),
        .backtest_only = count_of(&list, "backtest_only"),
        .regressor_count = count_of(&list, "regressors"),
        .chooses_lambda = count_of(&list, "chooses_lambda"),
        .lambda = number_of(&list, "lambda"),
        .minimum = number_of(&list, "minimum"),
        .usual_end = number_of(&list, "usual_end"),
        .zoned = count_of(&list, "zoned"),
    };
    read_lists(request, &list);
    read_zone(&request->zone, &list);
    return request->horizon > 0 && request->method_count > 0 &&
           request->regressor_count <= MOST_REGRESSORS;
}
