#include "table/grid.h"

#include "base/text.h"
#include "table/decimal.h"

/* A longer vector inside a named list is data to keep, and not a few more columns. */
enum { LONGEST_SPREAD = 100 };

struct source {
    enum { FROM_VECTOR, FROM_LIST, FROM_INDEX } from;
    struct cells cells;
    struct bytes vector; /* that the cells come from, if one does */
    size_t first;        /* the item, or the listed cell, of row 0 */
    size_t name_start;
    size_t name_size;
};

/* Gives the parts of a value their names in turn: V1, or x.1 inside x, where they have none. */
struct namer {
    struct cursor names;
    size_t outer; /* the size of the enclosing name */
    size_t position;
};

static struct namer namer_on(const struct grid *grid, const struct value *names)
{
    return (struct namer){cursor_on(names->type == VALUE_TEXT ? names->items : (struct bytes){0}),
                          grid->name.size, 0};
}

static bool is_ascii(struct bytes text)
{
    bool ascii = true;
    for (size_t i = 0; i < text.size; i++)
        ascii &= text.data[i] > 0 && text.data[i] < 0x80;
    return ascii;
}

static void name_next(struct grid *grid, struct namer *namer)
{
    enum text_kind kind = TEXT_UTF8;
    struct bytes name = {0};
    if (namer->names.left > 0)
        name = value_next_text(&namer->names, &kind);
    if (kind == TEXT_MISSING)
        name = bytes_of("NA");
    namer->position++;
    grid->name.size = namer->outer;
    if (namer->outer > 0)
        buffer_add_byte(&grid->name, '.');
    else if (name.size == 0)
        buffer_add_byte(&grid->name, 'V');
    if (name.size == 0)
        decimal_put_integer(&grid->name, (int64_t)namer->position);
    (is_ascii(name) ? buffer_add_bytes : text_put_valid)(&grid->name, name);
}

/* `name` is NULL for the name that the namers have built. */
static void add(struct grid *grid, struct source *source, const char *name)
{
    source->name_start = grid->names.size;
    buffer_add_bytes(&grid->names, name ? bytes_of(name) : buffer_bytes(&grid->name));
    source->name_size = grid->names.size - source->name_start;
    buffer_add(&grid->sources, source, sizeof *source);
    grid->columns++;
}

static bool add_vector(struct grid *grid, const struct value *vector, const char *name)
{
    struct source source = {.from = FROM_VECTOR, .vector = vector->whole};
    if (!cells_open(&source.cells, vector, &grid->pool))
        return false;
    add(grid, &source, name);
    return true;
}

static void add_index(struct grid *grid)
{
    add(grid, &(struct source){.from = FROM_INDEX, .cells.type = CELL_INTEGER}, "index");
}

/* Cuts a vector, or a list of scalars, into columns of the grid's height. With no `names` there is
 * one column, which has the name of the whole. */
static bool add_columns(struct grid *grid, const struct value *value, size_t count,
                        const struct value *names)
{
    struct source source = {.from = FROM_VECTOR};
    if (value->type == VALUE_LIST) {
        source =
            (struct source){.from = FROM_LIST, .first = grid->listed.size / sizeof(struct cell)};
        struct cursor items = cursor_on(value->items);
        for (size_t i = 0; i < value->length; i++) {
            struct value item;
            struct cell cell;
            value_read(&items, &item);
            if (!cell_of_scalar(&item, &grid->pool, &cell) && item.length > 0)
                return false;
            buffer_add(&grid->listed, &cell, sizeof cell);
        }
    } else if (!cells_open(&source.cells, value, &grid->pool)) {
        return false;
    }
    if (source.from == FROM_VECTOR)
        source.vector = value->whole;
    struct namer namer = namer_on(grid, names ? names : &(struct value){0});
    for (size_t i = 0; i < count; i++, source.first += grid->rows) {
        if (names)
            name_next(grid, &namer);
        add(grid, &source, NULL);
    }
    return true;
}

/* What a value's attributes say of its shape. */
struct shape {
    size_t dimensions;
    size_t rows;            /* of a matrix or a data frame */
    size_t columns;         /* of a matrix */
    struct value names;     /* of the items, or of a matrix's columns; VALUE_NULL if none */
    struct value row_names; /* VALUE_NULL unless they are text */
    bool frame;
    bool series;
    bool object; /* a list with a class of its own, such as a fitted model */
};

static bool has_any_name(const struct value *names)
{
    struct cursor items = cursor_on(names->items);
    for (size_t i = 0; names->type == VALUE_TEXT && i < names->length; i++) {
        enum text_kind kind;
        if (value_next_text(&items, &kind).size > 0 || kind == TEXT_MISSING)
            return true;
    }
    return false;
}

static size_t count_frame_rows(const struct value *row_names)
{
    const bool compact = row_names->type == VALUE_INTEGER && row_names->length == 2 &&
                         value_integer_at(row_names, 0) == VALUE_NA_INTEGER;
    const int64_t count = compact ? value_integer_at(row_names, 1) : (int64_t)row_names->length;
    return (size_t)(count < 0 ? -count : count);
}

static void read_attribute(const struct value *value, struct bytes name,
                           const struct value *attribute, struct shape *shape)
{
    if (bytes_equal(name, bytes_of("names"))) {
        shape->names = *attribute;
    } else if (bytes_equal(name, bytes_of("tsp"))) {
        shape->series = true;
    } else if (bytes_equal(name, bytes_of("class")) && value->type == VALUE_LIST) {
        shape->frame = value_inherits(value, "data.frame");
        const bool plain = attribute->length == 1 &&
                           (value_inherits(value, "AsIs") || value_inherits(value, "list"));
        shape->object = !shape->frame && !plain;
    } else if (bytes_equal(name, bytes_of("row.names"))) {
        shape->rows = count_frame_rows(attribute);
        shape->row_names = *attribute;
    } else if (bytes_equal(name, bytes_of("dim")) && attribute->type == VALUE_INTEGER) {
        shape->dimensions = attribute->length;
        if (attribute->length == 2) {
            shape->rows = (uint32_t)value_integer_at(attribute, 0);
            shape->columns = (uint32_t)value_integer_at(attribute, 1);
        }
    } else if (bytes_equal(name, bytes_of("dimnames")) && attribute->type == VALUE_LIST) {
        struct cursor items = cursor_on(attribute->items);
        if (attribute->length == 2)
            value_read(&items, &shape->row_names);
        value_read(&items, &shape->names);
    }
}

/* False for a shape that no table has. */
static bool read_shape(const struct value *value, struct shape *shape)
{
    *shape = (struct shape){0};
    struct cursor cursor = cursor_on(value->attributes);
    for (size_t i = 0; i < value->attribute_count; i++) {
        const struct bytes name = cursor_counted(&cursor);
        struct value attribute;
        value_read(&cursor, &attribute);
        read_attribute(value, name, &attribute, shape);
    }
    if (!has_any_name(&shape->names))
        shape->names.type = VALUE_NULL;
    if (shape->row_names.type != VALUE_TEXT || shape->row_names.length != shape->rows)
        shape->row_names.type = VALUE_NULL;
    if (shape->dimensions == 2 && value->length == 0 && shape->names.type == VALUE_NULL)
        shape->columns = 0;
    if (shape->dimensions == 2 && shape->names.type != VALUE_NULL &&
        shape->names.length != shape->columns)
        return false;
    return !shape->object && shape->dimensions <= 2 &&
           (shape->dimensions < 2 || shape->rows * shape->columns == value->length);
}

static bool add_each(struct grid *grid, const struct value *list, const struct shape *shape,
                     bool (*add_item)(struct grid *, const struct value *))
{
    struct namer namer = namer_on(grid, &shape->names);
    struct cursor items = cursor_on(list->items);
    for (size_t i = 0; i < list->length; i++) {
        struct value item;
        value_read(&items, &item);
        name_next(grid, &namer);
        if (!add_item(grid, &item))
            return false;
    }
    return true;
}

/* A data frame's column, which may be a matrix or a data frame itself. */
static bool add_frame_column(struct grid *grid, const struct value *column)
{
    struct shape shape;
    if (!read_shape(column, &shape))
        return false;
    if (shape.frame)
        return add_each(grid, column, &shape, add_frame_column);
    if (shape.dimensions == 2 && shape.columns != 1)
        return shape.rows == grid->rows && add_columns(grid, column, shape.columns, &shape.names);
    return column->length == grid->rows && add_columns(grid, column, 1, NULL);
}

/* An element of a named list: one cell, or a few that are spread over the row. */
static bool add_element(struct grid *grid, const struct value *element)
{
    if (element->length == 0) {
        const struct cell nothing = {.type = CELL_NULL, .missing = true};
        add(grid, &(struct source){.from = FROM_LIST, .first = grid->listed.size / sizeof nothing},
            NULL);
        buffer_add(&grid->listed, &nothing, sizeof nothing);
        return true;
    }
    if (element->length == 1 && element->type != VALUE_LIST)
        return add_vector(grid, element, NULL);
    struct shape shape;
    if (!read_shape(element, &shape) || element->length > LONGEST_SPREAD || shape.dimensions == 2)
        return false;
    if (element->type == VALUE_LIST)
        return (!shape.frame || shape.rows == 1) && add_each(grid, element, &shape, add_element);
    return add_columns(grid, element, element->length, &shape.names);
}

/* Subsetting, rbind() and predict() leave row numbers as a data frame's row names. */
static bool are_row_numbers(const struct value *names)
{
    struct cursor items = cursor_on(names->items);
    for (size_t i = 0; i < names->length; i++) {
        const struct bytes name = value_next_text(&items, NULL);
        for (size_t at = 0; at < name.size; at++)
            if (name.data[at] < '0' || name.data[at] > '9')
                return false;
    }
    return true;
}

static bool add_table(struct grid *grid, const struct value *value, const struct shape *shape)
{
    if (value->length == 0 && shape->columns == 0)
        return true;
    grid->rows = shape->rows;
    if (shape->series)
        add_index(grid);
    if (shape->row_names.type == VALUE_TEXT && has_any_name(&shape->row_names) &&
        !(shape->frame && are_row_numbers(&shape->row_names)))
        add_vector(grid, &shape->row_names, "rowname");
    const size_t before = grid->columns;
    const bool ok = shape->frame ? add_each(grid, value, shape, add_frame_column)
                                 : add_columns(grid, value, shape->columns, &shape->names);
    return ok && grid->columns > before;
}

static bool add_value(struct grid *grid, const struct value *value)
{
    struct shape shape;
    if (value->length == 1 && value->attribute_count == 0) {
        grid->rows = 1;
        return add_vector(grid, value, "value");
    }
    if (!read_shape(value, &shape))
        return false;
    if (shape.frame || shape.dimensions == 2)
        return add_table(grid, value, &shape);
    if (value->length == 0)
        return true;
    if (shape.names.type == VALUE_TEXT && !shape.series) {
        grid->rows = 1;
        return value->type == VALUE_LIST ? add_each(grid, value, &shape, add_element)
                                         : add_columns(grid, value, value->length, &shape.names);
    }
    grid->rows = value->length;
    if (value->length > 1 || shape.series)
        add_index(grid);
    return add_vector(grid, value, "value");
}

enum grid_state grid_open(struct grid *grid, struct bytes bytes)
{
    grid->rows = grid->columns = 0;
    grid->sources.size = grid->names.size = grid->name.size = 0;
    grid->pool.size = grid->listed.size = 0;
    struct cursor cursor = cursor_on(bytes);
    struct value value;
    const bool table = bytes.size == 0 || (value_read(&cursor, &value) && add_value(grid, &value));
    const bool failed = grid->sources.failed || grid->names.failed || grid->name.failed ||
                        grid->pool.failed || grid->listed.failed;
    if (!table || failed || grid->columns == 0)
        grid->rows = grid->columns = 0;
    return failed ? GRID_NO_MEMORY : table ? GRID_TABLE : GRID_NO_TABLE;
}

void grid_free(struct grid *grid)
{
    buffer_free(&grid->sources);
    buffer_free(&grid->names);
    buffer_free(&grid->name);
    buffer_free(&grid->pool);
    buffer_free(&grid->listed);
}

static const struct source *source_of(const struct grid *grid, size_t column)
{
    return (const struct source *)grid->sources.data + column;
}

struct bytes grid_name(const struct grid *grid, size_t column)
{
    const struct source *source = source_of(grid, column);
    return (struct bytes){grid->names.data + source->name_start, source->name_size};
}

size_t grid_find(const struct grid *grid, const char *name)
{
    for (size_t column = 0; column < grid->columns; column++)
        if (bytes_equal(grid_name(grid, column), bytes_of(name)))
            return column;
    return SIZE_MAX;
}

struct bytes grid_vector(const struct grid *grid, size_t column)
{
    return source_of(grid, column)->vector;
}

enum cell_type grid_type(const struct grid *grid, size_t column)
{
    return source_of(grid, column)->cells.type;
}

void grid_cell(const struct grid *grid, size_t row, size_t column, struct cell *cell)
{
    const struct source *source = source_of(grid, column);
    if (source->from == FROM_VECTOR)
        cells_read(&source->cells, source->first + row, &grid->pool, cell);
    else if (source->from == FROM_LIST)
        *cell = ((const struct cell *)grid->listed.data)[source->first + row];
    else
        *cell = (struct cell){.type = CELL_INTEGER, .integer = (int64_t)row + 1};
}
