/* Reads any bytes as a batch, as a report and as a value, and shows the value as a table. */

#include <stdlib.h>

#include "table/csv.h"
#include "table/grid.h"
#include "wire/records.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show(struct bytes bytes)
{
    struct cursor cursor = cursor_on(bytes);
    struct value value;
    struct value element;
    if (value_read(&cursor, &value) && value.whole.size + cursor.left != bytes.size)
        abort();
    value_element(&value, "a", &element);

    struct grid grid = {0};
    struct buffer text = {0};
    struct csv_guard guard = {0};
    const bool table = grid_open(&grid, bytes) == GRID_TABLE;
    for (size_t row = 0; table && row < grid.rows && row < 100; row++) {
        for (size_t column = 0; column < grid.columns; column++) {
            struct cell cell;
            grid_cell(&grid, row, column, &cell);
            csv_put_cell(&text, &cell, &guard);
        }
    }
    buffer_free(&text);
    grid_free(&grid);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes bytes = {data, size};
    struct cursor cursor = cursor_on(bytes);
    for (struct task task; cursor.left > 0 && task_read(&cursor, &task);)
        show(task.fields);
    cursor = cursor_on(bytes);
    for (struct record record; record_read(&cursor, &record);) {
        struct cursor body = cursor_on(record.body);
        struct outcome outcome;
        cursor_count(&body);
        if (outcome_read(&body, &outcome))
            show(outcome.value);
    }
    show(bytes);
    return 0;
}
