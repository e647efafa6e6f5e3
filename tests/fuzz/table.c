/* Reads any bytes as a table. The first byte chooses the flags. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "table/table.h"
#include "wire/value.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool truth)
{
    if (!truth)
        abort();
}

static struct table_options choose_options(uint8_t choice)
{
    static const char *const na[] = {"-"};
    static const char *const types[] = {"b=double", "b=date", "b=time", "b=logical", "b=text"};
    static const struct table_options roles[] = {
        {.by = NULL},
        {.key = "a"},
        {.by = "a", .order = "b"},
        {.whole = true, .order = "b,a"},
    };
    struct table_options options = roles[choice % 4];
    const size_t flag = choice / 4 % 16;
    options.types = &types[flag % 5];
    options.type_count = flag < 5;
    options.na = na;
    options.na_count = flag == 5;
    options.separator = flag == 6 ? ";" : NULL;
    options.decimal = flag == 7 ? "," : NULL;
    options.skip = flag == 8 ? "1" : NULL;
    options.encoding = flag == 9 ? "UTF-16" : NULL;
    options.date_format = flag == 10 ? "%d/%m/%Y" : flag == 11 ? "mdy" : NULL;
    return options;
}

static void check_task(const struct table_columns *columns, struct bytes fields)
{
    struct cursor cursor = cursor_on(fields);
    struct value value;
    for (size_t i = 0; i < (columns->grouped ? columns->label_count + 1 : columns->count); i++)
        require(value_read(&cursor, &value));
    require(cursor.left == 0);
}

static void read_as_setting(struct bytes content)
{
    char *text = strndup((const char *)content.data, content.size);
    struct buffer out = {0};
    table_put_cell(&out, text);
    check_task(&(struct table_columns){.count = 1}, buffer_bytes(&out));
    buffer_free(&out);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const struct bytes content = {data + 1, size - 1};
    const int fd = memfd_create("table", 0);
    require(file_write_all(fd, content));
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    struct table_options options = choose_options(data[0]);
    options.path = path;
    struct error error = {""};
    struct table *table = table_open(&options, &error);
    require(table || *error.text);
    struct table_task task;
    int status = 0;
    while (table && (status = table_next(table, &task, &error)) > 0)
        check_task(table_columns(table), task.fields);
    require(status == 0); /* whatever is wrong is found before the first task */
    table_close(table);
    close(fd);
    read_as_setting(content);
    return 0;
}
