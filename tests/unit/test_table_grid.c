#include "outputs_support.h"

#include "table/grid.h"

/* data.frame(f = factor(c("b", NA)), m = I(matrix(c(1, 2, 3, 4), 2)), l = I(list("x", NULL))) */
static void put_frame(struct buffer *value)
{
    value_begin(value, VALUE_LIST, 3, true);
    value_begin(value, VALUE_INTEGER, 2, true);
    buffer_add(value, (const int32_t[]){2, VALUE_NA_INTEGER}, 8);
    put_count(value, 2);
    value_put_name(value, "levels");
    value_put_texts(value, (const char *[]){"a", "b"}, 2);
    value_put_name(value, "class");
    value_put_text(value, bytes_of("factor"));

    value_begin(value, VALUE_DOUBLE, 4, true);
    buffer_add(value, (const double[]){1, 2, 3, 4}, 32);
    put_count(value, 1);
    value_put_name(value, "dim");
    value_begin(value, VALUE_INTEGER, 2, false);
    buffer_add(value, (const int32_t[]){2, 2}, 8);

    value_begin(value, VALUE_LIST, 2, false);
    value_put_text(value, bytes_of("x"));
    value_put_null(value);
    value_end_frame(value, (const char *[]){"f", "m", "l"}, 3, 2);
}

static const char *spell_grid(const struct grid *grid, struct buffer *text)
{
    text->size = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        buffer_add_bytes(text, grid_name(grid, column));
        for (size_t row = 0; row < grid->rows; row++) {
            struct cell cell;
            grid_cell(grid, row, column, &cell);
            buffer_add_byte(text, ':');
            cell_spell(text, &cell);
        }
        buffer_add_byte(text, ' ');
    }
    return buffer_text(text);
}

static void a_frame_has_typed_columns(void **state)
{
    (void)state;
    struct buffer value = {0};
    struct buffer text = {0};
    struct grid grid = {0};
    put_frame(&value);
    assert_int_equal(grid_open(&grid, buffer_bytes(&value)), GRID_TABLE);
    assert_string_equal(spell_grid(&grid, &text), "f:b: m.1:1:2 m.2:3:4 l:x: ");
    assert_int_equal(grid_type(&grid, grid_find(&grid, "f")), CELL_TEXT);
    assert_int_equal(grid_type(&grid, grid_find(&grid, "m.2")), CELL_DOUBLE);
    assert_int_equal(grid_type(&grid, grid_find(&grid, "l")), CELL_NULL);
    grid_free(&grid);
    buffer_free(&text);
    buffer_free(&value);
}

/* structure() lets a task return attributes that contradict its data. */
static void no_attribute_makes_more_cells_than_there_are(void **state)
{
    (void)state;
    struct buffer value = {0};
    struct buffer text = {0};
    struct grid grid = {0};
    put_frame(&value);
    for (size_t at = 0; at < value.size; at++) {
        for (int change = 0; change < 256; change++) {
            value.data[at]++;
            grid_open(&grid, buffer_bytes(&value));
            assert_in_range(grid.rows * grid.columns, 0, 8);
            assert_in_range(strlen(spell_grid(&grid, &text)), 0, 200);
        }
    }
    grid_free(&grid);
    buffer_free(&text);
    buffer_free(&value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_has_typed_columns),
        cmocka_unit_test(no_attribute_makes_more_cells_than_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
