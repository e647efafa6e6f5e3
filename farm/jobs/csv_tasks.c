#include "jobs/csv_tasks.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/names.h"

static bool lay_out(struct csv_tasks *tasks)
{
    const struct table_columns *columns = table_columns(tasks->table);
    tasks->layout = (struct layout){columns->count,  columns->names,       columns->count,
                                    columns->labels, columns->label_count, false};
    const size_t count = columns->label_count;
    tasks->names = calloc(count + 1, sizeof *tasks->names);
    tasks->labels = calloc(count + 1, sizeof *tasks->labels);
    if (!tasks->names || !tasks->labels)
        return false;
    if (!columns->grouped)
        return true;
    for (size_t i = 0; i < count; i++) {
        tasks->names[i] = columns->names[columns->labels[i]];
        tasks->labels[i] = i;
    }
    tasks->names[count] = "group";
    tasks->layout = (struct layout){count + 1, tasks->names, count, tasks->labels, count, false};
    return true;
}

bool csv_tasks_open(struct csv_tasks *tasks, struct error *error)
{
    tasks->layout.positional = true;
    return !tasks->options.path || ((tasks->table = table_open(&tasks->options, error)) &&
                                    (lay_out(tasks) || error_memory(error)));
}

void csv_tasks_close(struct csv_tasks *tasks)
{
    if (tasks->table)
        table_close(tasks->table);
    free(tasks->names);
    free(tasks->labels);
}

/* Spelled as in the file, so that another spelling is no change. */
static void add_columns(const struct csv_tasks *tasks, const char *setting, const char *given,
                        json_t *settings)
{
    if (!given)
        return;
    const struct table_columns *columns = table_columns(tasks->table);
    struct buffer names = {0};
    const int one = names_find(columns->names, columns->count, given);
    for (const char *at = given; one < 0 && *at; at += *at == ',') {
        char name[1024];
        const size_t length = strcspn(at, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        const int index = names_find(columns->names, columns->count, name);
        buffer_printf(&names, "%s%s", at > given ? "," : "",
                      index < 0 ? name : columns->names[index]);
        at += length;
    }

    json_object_set_new(settings, setting,
                        text_to_json(one >= 0 ? columns->names[one] : buffer_text(&names)));
    buffer_free(&names);
}

/* By name, as the table has them, so that another order in the flag is no change. */
static void add_seed_columns(const struct csv_tasks *tasks, json_t *settings)
{
    if (!tasks->options.seed_by)
        return;
    const struct table_columns *columns = table_columns(tasks->table);
    struct buffer names = {0};
    for (size_t i = 0; i < columns->seed_count; i++)
        buffer_printf(&names, "%s%s", i > 0 ? "," : "", columns->names[columns->seeds[i]]);
    json_object_set_new(settings, "seed-by", text_to_json(buffer_text(&names)));
    buffer_free(&names);
}

void csv_tasks_add_settings(const struct csv_tasks *tasks, json_t *settings)
{
    add_columns(tasks, "by", tasks->options.by, settings);
    add_columns(tasks, "order", tasks->options.order, settings);
    add_seed_columns(tasks, settings);
    add_columns(tasks, "key", tasks->options.key, settings);
}

bool csv_tasks_write(struct csv_tasks *tasks, int fd, const char *name, struct error *error)
{
    struct tasklist_writer writer;
    struct table_task task;
    int more = 0;
    tasklist_begin(&writer, fd, name, &tasks->layout);
    if (!tasks->table)
        tasklist_add(&writer, &(struct row){0});
    while (tasks->table && (more = table_next(tasks->table, &task, error)) > 0)
        tasklist_add(&writer, &(struct row){task.identity, task.fields});
    if (tasks->table)
        table_close(tasks->table);
    tasks->table = NULL;
    struct error failure;
    return tasklist_end(&writer, more < 0 ? &failure : error) && more == 0;
}
