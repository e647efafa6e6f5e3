#include "table/columns.h"

#include "base/text.h"

#define NONE UINT32_MAX

/* A column's name is the name that was returned, and then any suffix. Returned columns of one name
 * form a chain, for values that hold the name more than once. */
struct column {
    size_t start;
    size_t returned_size;
    size_t size;
    double unit;
    uint32_t next;
    /* Of the first in a chain: */
    uint32_t suffixes; /* tried so far */
    uint32_t last;     /* the one that was used last */
    uint64_t turn;     /* and by which grid */
};

enum key { BY_NAME, BY_RETURNED };

static struct column *column_at(const struct columns *columns, size_t index)
{
    return (struct column *)columns->items.data + index;
}

static struct bytes text_of(const struct columns *columns, size_t index, enum key key)
{
    const struct column *column = column_at(columns, index);
    return (struct bytes){columns->texts.data + column->start,
                          key == BY_NAME ? column->size : column->returned_size};
}

/* Holds 1 + the column, or 0. NULL if memory ran out. */
static uint32_t *find_slot(struct columns *columns, struct bytes text, enum key key)
{
    return hash_map_at(&columns->numbers, hash_bytes(text, key));
}

/* `first` is the head of the chain that the column joins, or NONE. */
static bool add(struct columns *columns, struct bytes name, uint32_t first)
{
    struct buffer *texts = &columns->texts;
    struct column column = {.start = texts->size, .next = NONE};
    uint32_t *suffixes = first == NONE ? &column.suffixes : &column_at(columns, first)->suffixes;
    if (!buffer_reserve(texts, 1))
        return false;
    text_put_valid(texts, name);
    column.size = column.returned_size = texts->size - column.start;
    uint32_t *slot;
    while ((slot = find_slot(columns, (struct bytes){texts->data + column.start, column.size},
                             BY_NAME)) &&
           *slot) {
        texts->size = column.start + column.returned_size;
        buffer_add_text(texts, ".result");
        if (++*suffixes > 1)
            buffer_printf(texts, "%u", *suffixes);
        if (texts->failed)
            return false;
        column.size = texts->size - column.start;
    }
    buffer_add(&columns->items, &column, sizeof column);
    if (!slot || texts->failed || columns->items.failed)
        return false;
    *slot = (uint32_t)++columns->count;
    return true;
}

bool columns_reserve(struct columns *columns, const char *name)
{
    columns->reserved++;
    return add(columns, bytes_of(name), NONE);
}

/* The next column for a returned name in this turn; NONE if there is none and `grow` is false, or
 * if memory ran out. */
static uint32_t take(struct columns *columns, struct bytes name, bool grow)
{
    const uint32_t known = hash_map_get(&columns->numbers, hash_bytes(name, BY_RETURNED));
    const uint32_t added = (uint32_t)columns->count;
    const uint32_t first = known ? known - 1 : added;
    uint32_t found = first;
    if (!known) {
        uint32_t *slot =
            grow && add(columns, name, NONE) ? find_slot(columns, name, BY_RETURNED) : NULL;
        if (!slot)
            return NONE;
        *slot = added + 1;
    } else if (column_at(columns, first)->turn == columns->turn) {
        const uint32_t last = column_at(columns, first)->last;
        if (column_at(columns, last)->next == NONE) {
            if (!grow || !add(columns, name, first))
                return NONE;
            column_at(columns, last)->next = added;
        }
        found = column_at(columns, last)->next;
    }
    column_at(columns, first)->turn = columns->turn;
    column_at(columns, first)->last = found;
    return found;
}

/* Returns how many of the grid's columns found no place. */
static size_t take_all(struct columns *columns, const struct grid *grid, bool grow)
{
    size_t lacking = 0;
    columns->turn++;
    columns->places.size = 0;
    for (size_t i = 0; i < grid->columns; i++) {
        const uint32_t place = take(columns, grid_name(grid, i), grow);
        lacking += place == NONE;
        buffer_add(&columns->places, &place, sizeof place);
    }
    return lacking;
}

static bool is_like_the_last(const struct columns *columns, const struct grid *grid)
{
    if (columns->places.size != grid->columns * sizeof(uint32_t))
        return false;
    for (size_t i = 0; i < grid->columns; i++)
        if (!bytes_equal(grid_name(grid, i),
                         text_of(columns, columns_place_of(columns, i), BY_RETURNED)))
            return false;
    return true;
}

enum columns_state columns_place(struct columns *columns, const struct grid *grid)
{
    if (is_like_the_last(columns, grid))
        return COLUMNS_PLACED;
    const size_t lacking = take_all(columns, grid, false);
    if (lacking > 0 && !columns->unbounded &&
        columns->count - columns->reserved + lacking > COLUMNS_MOST_SPARE + grid->columns) {
        columns->places.size = 0;
        return COLUMNS_TOO_MANY;
    }
    if ((lacking > 0 && take_all(columns, grid, true) > 0) || columns->places.failed) {
        columns->places.size = 0;
        return COLUMNS_NO_MEMORY;
    }
    return COLUMNS_PLACED;
}

struct bytes columns_name(const struct columns *columns, size_t column)
{
    return text_of(columns, column, BY_NAME);
}

void columns_align(struct columns *columns, size_t column, struct cell *duration)
{
    double *unit = &column_at(columns, column)->unit;
    if (*unit == 0)
        *unit = duration->unit;
    if (*unit != duration->unit)
        duration->number = duration->number * duration->unit / *unit;
    duration->unit = *unit;
}

void columns_free(struct columns *columns)
{
    buffer_free(&columns->items);
    buffer_free(&columns->texts);
    buffer_free(&columns->places);
    hash_map_free(&columns->numbers);
    *columns = (struct columns){0};
}
