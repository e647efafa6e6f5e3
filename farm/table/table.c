#include "table/table.h"

#include <csv.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/names.h"
#include "table/date.h"
#include "table/identity.h"
#include "table/moment.h"
#include "table/number.h"
#include "table/word.h"
#include "wire/value.h"

enum { WIDEST = 4096 };

struct table {
    struct table_columns columns;
    const char *names[WIDEST];
    enum column_type types[WIDEST];
    size_t labels[WIDEST], order[WIDEST], order_count;
    struct buffer cells, fields;
    size_t rows, width, next;
    size_t *sorted;
    uint32_t *group;
    bool ragged;
    struct identity identity;
};

static void on_cell(void *text, size_t size, void *context)
{
    struct table *table = context;
    char *copy = strndup(size ? text : "", size);
    buffer_add(&table->cells, &copy, sizeof copy);
    table->width++;
}

static void on_row(int end, void *context)
{
    struct table *table = context;
    (void)end;
    if (!table->columns.count)
        table->columns.count = table->width;
    else
        table->rows++;
    table->ragged |= table->width != table->columns.count || table->width > WIDEST;
    table->width = 0;
}

static struct bytes cell(const struct table *table, size_t row, size_t column)
{
    return bytes_of(((char **)table->cells.data)[(row + 1) * table->columns.count + column]);
}

static bool read_as(enum column_type type, struct bytes word, double *value)
{
    struct number number;
    struct moment moment;
    bool truth;
    *value = value_na();
    if (word.size == 0 || word_is_na(word))
        return true;
    if (type == COLUMN_LOGICAL && word_logical(word, &truth))
        *value = truth;
    else if (type == COLUMN_DOUBLE && number_read(word, '.', &number) && !number.unusual)
        *value = number.value;
    else if (type == COLUMN_DATE && moment_read(word, &moment))
        *value = moment.seconds[0] / DATE_DAY_SECONDS;
    else
        return type == COLUMN_TEXT;
    return true;
}

static void put_item(struct buffer *out, enum column_type type, bool label, struct bytes word)
{
    double value;
    read_as(type, word, &value);
    if (type == COLUMN_TEXT && !label && (word.size == 0 || word_is_na(word))) {
        value_put_text_item(out, bytes_of(""), TEXT_MISSING);
    } else if (type == COLUMN_TEXT) {
        value_put_text_item(out, word, TEXT_UTF8);
    } else if (type == COLUMN_LOGICAL) {
        const int32_t truth = value_is_na(value) ? VALUE_NA_INTEGER : (int32_t)value;
        buffer_add(out, &truth, sizeof truth);
    } else {
        put_double(out, value);
    }
}

static void begin(struct buffer *out, enum column_type type, size_t length)
{
    value_begin(out,
                type == COLUMN_TEXT      ? VALUE_TEXT
                : type == COLUMN_LOGICAL ? VALUE_LOGICAL
                                         : VALUE_DOUBLE,
                length, type == COLUMN_DATE);
}

static bool find_columns(struct table *table, const char *list, const char *flag, size_t *into,
                         size_t *count, struct error *error)
{
    char *copy = strdup(list ? list : ""), *rest = copy;
    bool ok = true;
    for (const char *name; list && ok && (name = strsep(&rest, ","));)
        ok = table_find_column(table, name, flag, &into[(*count)++], error);
    free(copy);
    return ok;
}

static bool is_label(const struct table *table, size_t column)
{
    for (size_t i = 0; i < table->columns.label_count; i++)
        if (table->labels[i] == column)
            return true;
    return false;
}

static struct hash hash_labels(struct table *table, size_t row)
{
    struct hash hash;
    for (size_t i = 0; i < table->columns.label_count; i++)
        identity_add_label(&table->identity, cell(table, row, table->labels[i]));
    identity_end_labels(&table->identity, &hash);
    return hash;
}

static int compare(const void *left, const void *right, void *context)
{
    const struct table *table = context;
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    if (table->group[a] != table->group[b])
        return table->group[a] < table->group[b] ? -1 : 1;
    for (size_t i = 0; i < table->order_count; i++) {
        const size_t column = table->order[i];
        double x, y;
        read_as(table->types[column], cell(table, a, column), &x);
        read_as(table->types[column], cell(table, b, column), &y);
        const int order = table->types[column] == COLUMN_TEXT
                              ? strcmp((const char *)cell(table, a, column).data,
                                       (const char *)cell(table, b, column).data)
                              : (x > y) - (x < y);
        if (order)
            return order;
    }
    return (a > b) - (a < b);
}

static bool load(struct table *table, const struct table_options *options, struct error *error)
{
    struct buffer file = {0};
    struct csv_parser parser;
    if (!file_read(options->path, &file, error))
        return false;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool parsed =
        csv_parse(&parser, file.data, file.size, on_cell, on_row, table) == file.size &&
        csv_fini(&parser, on_cell, on_row, table) == 0;
    csv_free(&parser);
    buffer_free(&file);
    if (!parsed || table->ragged || table->rows == 0)
        return error_set(error, "%s is not a clean CSV file", options->path);
    struct table_columns *columns = &table->columns;
    memcpy(table->names, table->cells.data, columns->count * sizeof *table->names);
    *columns = (struct table_columns){columns->count,
                                      table->names,
                                      table->types,
                                      table->labels,
                                      0,
                                      options->by || options->whole};
    if (!find_columns(table, options->by, "--by", table->labels, &columns->label_count, error) ||
        !find_columns(table, options->key, "--key", table->labels, &columns->label_count, error) ||
        !find_columns(table, options->order, "--order", table->order, &table->order_count, error))
        return false;
    for (size_t i = 0; i < columns->count; i++) {
        double value;
        table->types[i] = is_label(table, i) ? COLUMN_TEXT : COLUMN_LOGICAL;
        for (size_t row = 0; row < table->rows;)
            if (!read_as(table->types[i], cell(table, row++, i), &value))
                table->types[i]++, row = 0;
    }
    table->sorted = calloc(table->rows, sizeof *table->sorted);
    table->group = calloc(table->rows, sizeof *table->group);
    for (size_t row = 0; row < table->rows; row++) {
        table->sorted[row] = row;
        if (!columns->grouped && !options->key)
            continue;
        uint32_t *first = index_at(&table->identity.seen, hash_labels(table, row));
        if (*first && options->key)
            return error_set(error, "%s line %zu: duplicate --key", options->path, row + 2);
        table->group[row] = *first = *first ? *first : (uint32_t)row + 1;
    }
    if (columns->grouped)
        qsort_r(table->sorted, table->rows, sizeof *table->sorted, compare, table);
    return true;
}

struct table *table_open(const struct table_options *options, struct error *error)
{
    struct table *table = calloc(1, sizeof *table);
    if (load(table, options, error))
        return table;
    table_close(table);
    return NULL;
}

const struct table_columns *table_columns(const struct table *table)
{
    return &table->columns;
}

bool table_find_column(const struct table *table, const char *name, const char *flag, size_t *index,
                       struct error *error)
{
    const int found = names_find(table->names, table->columns.count, name);
    *index = (size_t)found;
    return found >= 0 || error_set(error, "%s: there is no column %s", flag, name);
}

int table_next(struct table *table, struct table_task *task, struct error *error)
{
    const struct table_columns *columns = &table->columns;
    struct buffer *out = &table->fields;
    if (table->next == table->rows)
        return 0;
    const size_t *rows = table->sorted + table->next;
    size_t count = 1;
    while (columns->grouped && table->next + count < table->rows &&
           table->group[rows[count]] == table->group[rows[0]])
        count++;
    table->next += count;
    out->size = 0;
    if (columns->grouped || columns->label_count) {
        task->identity = hash_labels(table, rows[0]);
    } else {
        for (size_t i = 0; i < columns->count; i++)
            identity_add_text(&table->identity, cell(table, rows[0], i));
        identity_end_row(&table->identity, &task->identity);
    }
    for (size_t i = 0; columns->grouped && i < columns->label_count; i++)
        value_put_text(out, cell(table, rows[0], table->labels[i]));
    if (columns->grouped)
        value_begin(out, VALUE_LIST, columns->count, true);
    for (size_t i = 0; i < columns->count; i++) {
        begin(out, table->types[i], count);
        for (size_t j = 0; j < count; j++)
            put_item(out, table->types[i], is_label(table, i), cell(table, rows[j], i));
        if (table->types[i] == COLUMN_DATE)
            value_end_date(out);
    }
    if (columns->grouped)
        value_end_frame(out, table->names, columns->count, count);
    task->fields = buffer_bytes(out);
    return !out->failed || error_memory(error) ? 1 : -1;
}

void table_close(struct table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->cells.size / sizeof(char *); i++)
        free(((char **)table->cells.data)[i]);
    buffer_free(&table->cells);
    buffer_free(&table->fields);
    identity_free(&table->identity);
    free(table->sorted);
    free(table->group);
    free(table);
}

void table_put_cell(struct buffer *buffer, const char *text)
{
    enum column_type type = COLUMN_LOGICAL;
    for (double value; !read_as(type, bytes_of(text), &value);)
        type++;
    begin(buffer, type, 1);
    put_item(buffer, type, false, bytes_of(text));
    if (type == COLUMN_DATE)
        value_end_date(buffer);
}
