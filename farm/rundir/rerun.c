#include "rundir/rerun.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/names.h"
#include "rundir/tasklist.h"
#include "table/cell.h"

enum { TASK_COLUMN = -1 };

struct condition {
    const char *text;
    int column;
    const char *value;
    double number; /* NaN if the value is none */
    bool met;      /* by the row at hand */
    bool used;     /* by some row that was found */
};

struct search {
    struct tasklist *list;
    struct condition *conditions;
    size_t count;
    struct buffer spelled;
    struct buffer pool;
};

static double number_in(const char *text)
{
    char *end;
    const double number = strtod(text, &end);
    return end > text && !*end ? number : NAN;
}

static bool refuse_column(const struct layout *layout, const char *text, const char *name,
                          struct error *error)
{
    struct buffer names = {0};
    for (size_t i = 0; i < layout->shown; i++)
        buffer_printf(&names, "%s, ", layout->names[i]);
    error_set(error, "cannot rerun %.200s: no column is named %.200s; the choice is %.1000stask",
              text, name, buffer_text(&names));
    buffer_free(&names);
    return false;
}

static bool read_condition(const struct layout *layout, const char *text,
                           struct condition *condition, struct error *error)
{
    const char *sign = strchr(text, '=');
    if (!sign)
        return error_set(
            error, "cannot rerun \"%s\": give a column and a value, as in method=lasso", text);
    char name[1024];
    snprintf(name, sizeof name, "%.*s", (int)(sign - text), text);
    const int column = names_find(layout->names, layout->shown, name);
    *condition = (struct condition){text, column < 0 ? TASK_COLUMN : column, sign + 1,
                                    .number = number_in(sign + 1)};
    return column >= 0 || strcmp(name, "task") == 0 || refuse_column(layout, text, name, error);
}

static bool are_close(double first, double second)
{
    if (!(fabs(first - second) <= 1e-13 * fabs(first)))
        return false;
    char texts[2][32];
    snprintf(texts[0], sizeof texts[0], "%.15g", first);
    snprintf(texts[1], sizeof texts[1], "%.15g", second);
    return strcmp(texts[0], texts[1]) == 0;
}

/* Whole numbers may be ids of more than 15 digits, and texts codes such as 007. */
static bool is_met(struct search *search, const struct condition *condition, uint64_t index,
                   const struct row *row)
{
    struct cell cell = {.type = CELL_TEXT};
    search->spelled.size = 0;
    if (condition->column == TASK_COLUMN) {
        tasklist_label(search->list, index, row, &search->spelled);
    } else {
        struct cursor fields = cursor_on(row->fields);
        struct value field = {0};
        for (int i = 0; i <= condition->column; i++)
            value_read(&fields, &field);
        cell_of_scalar(&field, &search->pool, &cell);
        cell_spell(&search->spelled, &cell);
    }
    if (bytes_equal(buffer_bytes(&search->spelled), bytes_of(condition->value)))
        return true;
    if (cell.missing)
        return strcmp(condition->value, "NA") == 0;
    if (cell.type != CELL_DOUBLE && cell.type != CELL_INTEGER)
        return false;
    const double number = cell_number(&cell);
    return number == floor(number) ? number == condition->number
                                   : are_close(number, condition->number);
}

/* Conditions on one column are alternatives. */
static bool is_column_met(const struct search *search, int column)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->conditions[i].met && search->conditions[i].column == column)
            return true;
    return false;
}

static bool matches(struct search *search, uint64_t index, const struct row *row)
{
    struct condition *conditions = search->conditions;
    for (size_t i = 0; i < search->count; i++)
        conditions[i].met = is_met(search, &conditions[i], index, row);
    for (size_t i = 0; i < search->count; i++)
        if (!is_column_met(search, conditions[i].column))
            return false;
    for (size_t i = 0; i < search->count; i++)
        conditions[i].used |= conditions[i].met;
    return true;
}

static bool check_all_used(const struct search *search, struct error *error)
{
    struct buffer unused = {0};
    for (size_t i = 0; i < search->count; i++)
        if (!search->conditions[i].used)
            buffer_printf(&unused, "%s%s", unused.size > 0 ? " and " : "",
                          search->conditions[i].text);
    const bool ok =
        unused.size == 0 || error_set(error, "cannot rerun: no task has %s", buffer_text(&unused));
    buffer_free(&unused);
    return ok;
}

static bool find_rows(struct search *search, struct buffer *rows, struct error *error)
{
    for (uint32_t index = 0; index < tasklist_rows(search->list); index++) {
        struct row row;
        if (!tasklist_row(search->list, index, &row, error))
            return false;
        if (matches(search, index, &row))
            buffer_add(rows, &index, sizeof index);
    }
    if (rows->failed || search->spelled.failed || search->pool.failed)
        return error_memory(error);
    return check_all_used(search, error);
}

bool rerun_find_rows(const char *tasks, const char *const *conditions, size_t count,
                     struct buffer *rows, struct error *error)
{
    if (count == 0)
        return true;
    struct condition *parsed = calloc(count, sizeof *parsed);
    struct search search = {tasklist_open(tasks, error), parsed, .count = count};
    bool ok = search.list && (parsed || error_memory(error));
    for (size_t i = 0; ok && i < count; i++)
        ok = read_condition(tasklist_layout(search.list), conditions[i], &parsed[i], error);
    ok = ok && find_rows(&search, rows, error);
    tasklist_close(search.list);
    free(parsed);
    buffer_free(&search.spelled);
    buffer_free(&search.pool);
    return ok;
}
