#include "table/cell.h"

#include <math.h>
#include <stdlib.h>

#include "table/date.h"
#include "table/decimal.h"

struct pooled {
    struct bytes text;
    enum text_kind kind;
};

static bool pool_texts(struct cells *cells, const struct value *texts, struct buffer *pool)
{
    cells->type = CELL_TEXT;
    cells->first_text = pool->size / sizeof(struct pooled);
    cells->text_count = texts->length;
    struct cursor items = cursor_on(texts->items);
    for (size_t i = 0; i < texts->length; i++) {
        struct pooled pooled;
        pooled.text = value_next_text(&items, &pooled.kind);
        buffer_add(pool, &pooled, sizeof pooled);
    }
    return !pool->failed;
}

static bool attribute_is(const struct value *value, const char *name, const char *text)
{
    struct value attribute;
    if (!value_attribute(value, name, &attribute) || attribute.type != VALUE_TEXT)
        return false;
    struct cursor items = cursor_on(attribute.items);
    return bytes_equal(value_next_text(&items, NULL), bytes_of(text));
}

static double duration_unit(const struct value *value)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"mins", 60}, {"hours", 3600}, {"days", 86400}, {"weeks", 604800}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (attribute_is(value, "units", units[i].name))
            return units[i].seconds;
    return 1;
}

static bool apply_class(struct cells *cells, const struct value *value, struct buffer *pool)
{
    struct value attribute;
    if (!value_attribute(value, "class", &attribute))
        return true;
    if (value_inherits(value, "Date")) {
        cells->type = CELL_DATE;
    } else if (value_inherits(value, "POSIXct")) {
        cells->type = CELL_TIME;
        cells->zoned = !attribute_is(value, "tzone", "UTC") && !attribute_is(value, "tzone", "GMT");
        if (value_attribute(value, VALUE_OFFSETS, &attribute) && attribute.type == VALUE_DOUBLE &&
            attribute.length == value->length)
            cells->offsets = attribute.items.data;
    } else if (value_inherits(value, "difftime")) {
        cells->type = CELL_DURATION;
        cells->unit = duration_unit(value);
    } else if (value_inherits(value, "integer64")) {
        cells->type = CELL_INTEGER;
    } else if (value->type == VALUE_INTEGER && value_inherits(value, "factor")) {
        return value_attribute(value, "levels", &attribute) && attribute.type == VALUE_TEXT &&
               pool_texts(cells, &attribute, pool);
    }
    return true;
}

bool cells_open(struct cells *cells, const struct value *value, struct buffer *pool)
{
    *cells = (struct cells){.storage = value->type, .items = value->items.data};
    switch (value->type) {
    case VALUE_LOGICAL:
        cells->type = CELL_LOGICAL;
        return true;
    case VALUE_INTEGER:
    case VALUE_DOUBLE:
        cells->type = value->type == VALUE_DOUBLE ? CELL_DOUBLE : CELL_INTEGER;
        return value->attribute_count == 0 || apply_class(cells, value, pool);
    case VALUE_COMPLEX:
        cells->type = CELL_COMPLEX;
        return true;
    case VALUE_TEXT:
        return pool_texts(cells, value, pool);
    default:
        return false;
    }
}

static void read_text(const struct cells *cells, size_t index, const struct buffer *pool,
                      struct cell *cell)
{
    struct pooled pooled = {0};
    if (index < cells->text_count)
        memcpy(&pooled, pool->data + (cells->first_text + index) * sizeof pooled, sizeof pooled);
    cell->text = pooled.text;
    cell->kind = pooled.kind;
    cell->missing = pooled.kind == TEXT_MISSING;
}

void cells_read(const struct cells *cells, size_t index, const struct buffer *pool,
                struct cell *cell)
{
    *cell = (struct cell){.type = cells->type, .zoned = cells->zoned, .unit = cells->unit};
    if (cells->zoned && cells->offsets)
        memcpy(&cell->offset, cells->offsets + index * 8, 8);
    if (cells->storage == VALUE_TEXT) {
        read_text(cells, index, pool, cell);
    } else if (cells->storage == VALUE_COMPLEX) {
        memcpy(&cell->number, cells->items + index * 16, 8);
        memcpy(&cell->imaginary, cells->items + index * 16 + 8, 8);
        cell->missing = value_is_na(cell->number) || value_is_na(cell->imaginary);
    } else if (cells->storage == VALUE_DOUBLE) {
        memcpy(&cell->number, cells->items + index * 8, 8);
        cell->missing = cells->type == CELL_INTEGER
                            ? cell->integer == INT64_MIN
                            : isnan(cell->number) && value_is_na(cell->number);
    } else {
        int32_t number;
        memcpy(&number, cells->items + index * sizeof number, sizeof number);
        cell->missing = number == VALUE_NA_INTEGER;
        if (cells->type == CELL_TEXT)
            read_text(cells, (size_t)number - 1, pool, cell);
        else if (cells->type == CELL_LOGICAL || cells->type == CELL_INTEGER)
            cell->integer = number;
        else
            cell->number = number;
    }
}

bool cell_of_scalar(const struct value *value, struct buffer *pool, struct cell *cell)
{
    const size_t size = pool->size;
    struct cells cells;
    const bool scalar = value->length == 1 && cells_open(&cells, value, pool);
    if (scalar)
        cells_read(&cells, 0, pool, cell);
    else
        *cell = (struct cell){.type = CELL_NULL, .missing = true};
    pool->size = size;
    return scalar;
}

double cell_number(const struct cell *cell)
{
    if (cell->missing || cell->type == CELL_TEXT || cell->type == CELL_COMPLEX)
        return NAN;
    return cell->type == CELL_LOGICAL || cell->type == CELL_INTEGER ? (double)cell->integer
                                                                    : cell->number;
}

static void put_part(struct buffer *into, char separator, int64_t number)
{
    buffer_add_byte(into, (uint8_t)separator);
    decimal_put_padded(into, (uint64_t)number, 2);
}

static void spell_date(struct buffer *into, double days)
{
    const struct date date = date_from_days((int64_t)floor(days));
    if (date.year >= 0 && date.year < 1000)
        decimal_put_padded(into, (uint64_t)date.year, 4);
    else
        decimal_put_integer(into, date.year);
    put_part(into, '-', date.month);
    put_part(into, '-', date.day);
}

/* In UTC or at the offset that came with it, so that the text does not depend on a host's zone
 * files. */
static void spell_time(struct buffer *into, const struct cell *cell)
{
    const int64_t minutes =
        cell->zoned && fabs(cell->offset) < DATE_DAY_SECONDS ? (int64_t)(cell->offset / 60) : 0;
    double whole = floor(cell->number);
    int64_t microseconds = llround((cell->number - whole) * 1e6);
    whole += 60 * (double)minutes;
    if (microseconds == 1000000)
        whole++, microseconds = 0;
    const double days = floor(whole / DATE_DAY_SECONDS);
    const int64_t seconds = (int64_t)(whole - days * DATE_DAY_SECONDS);
    spell_date(into, days);
    put_part(into, ' ', seconds / 3600);
    put_part(into, ':', seconds / 60 % 60);
    buffer_add_text(into, seconds % 60 < 10 ? ":0" : ":");
    decimal_put_fixed(into, (uint64_t)(seconds % 60 * 1000000 + microseconds), 6);
    if (minutes != 0) {
        put_part(into, minutes < 0 ? '-' : '+', llabs(minutes) / 60);
        put_part(into, ':', llabs(minutes) % 60);
    } else if (cell->zoned) {
        buffer_add_byte(into, 'Z');
    }
}

void cell_spell(struct buffer *into, const struct cell *cell)
{
    if (cell->missing)
        return;
    if (cell->type == CELL_LOGICAL) {
        buffer_add_text(into, cell->integer ? "TRUE" : "FALSE");
    } else if (cell->type == CELL_INTEGER) {
        decimal_put_integer(into, cell->integer);
    } else if (cell->type == CELL_TEXT) {
        buffer_add_bytes(into, cell->text);
    } else if (cell->type == CELL_DATE && fabs(cell->number) < 1e11) {
        spell_date(into, cell->number);
    } else if (cell->type == CELL_TIME && fabs(cell->number) < 1e15) {
        spell_time(into, cell);
    } else {
        decimal_put(into, cell->number, DECIMAL_FOR_ALL);
        if (cell->type == CELL_COMPLEX) {
            buffer_add_byte(into, cell->imaginary < 0 ? '-' : '+');
            decimal_put(into, fabs(cell->imaginary), DECIMAL_FOR_ALL);
            buffer_add_byte(into, 'i');
        }
    }
}
