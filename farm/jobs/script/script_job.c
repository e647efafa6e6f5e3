#include "jobs/script/script_job.h"

#include "jobs/distributions/distributions.h"
#include "wire/value.h"

static bool open_job(struct job *job, struct error *error)
{
    struct script_job *script = (struct script_job *)job;
    if (!file_read(job->script_name, &script->code, error))
        return false;
    job->script = buffer_bytes(&script->code);
    if (!csv_tasks_open(&script->tasks, error))
        return false;
    /* Groups are already in memory, and stay there until they have been written. */
    if (script->tasks.table && !script->tasks.options.by)
        job->input = table_hash(script->tasks.table);
    return true;
}

static void close_job(struct job *job)
{
    struct script_job *script = (struct script_job *)job;
    csv_tasks_close(&script->tasks);
    buffer_free(&script->code);
}

static struct bytes name_in(const char *pair)
{
    const char *name = pair + strspn(pair, " ");
    size_t length = strcspn(name, "=");
    while (name[length - 1] == ' ')
        length--;
    return (struct bytes){(const uint8_t *)name, length};
}

static const char *value_in(const char *pair)
{
    return strchr(pair, '=') + 1;
}

static void put_values(struct buffer *setup, const struct script_job *script)
{
    value_begin(setup, VALUE_LIST, script->value_count, true);
    for (size_t i = 0; i < script->value_count; i++)
        table_put_cell(setup, value_in(script->values[i]));
    put_count(setup, 1);
    value_put_name(setup, "names");
    value_begin(setup, VALUE_TEXT, script->value_count, false);
    for (size_t i = 0; i < script->value_count; i++)
        value_put_text_item(setup, name_in(script->values[i]), TEXT_UTF8);
}

/* What plan_script in workers/r/script.R reads. */
static void put_setup(const struct job *job, struct buffer *setup)
{
    static const char *const names[] = {"kind",  "code",     "name", "fields",
                                        "group", "repeated", "set"};
    const size_t count = sizeof names / sizeof *names;
    const struct script_job *script = (const struct script_job *)job;
    value_begin(setup, VALUE_LIST, count, true);
    value_put_text(setup, bytes_of("script"));
    value_put_raw(setup, job->script);
    value_put_text(setup, bytes_of(job->script_name));
    value_put_texts(setup, script->tasks.layout.names, script->tasks.layout.field_count);
    value_put_logical(setup, script->tasks.options.by != NULL);
    value_put_logical(setup, script->repeated);
    put_values(setup, script);
    value_end_named(setup, names, count);
}

static void add_settings(const struct job *job, json_t *settings)
{
    const struct script_job *script = (const struct script_job *)job;
    json_t *values = json_object();
    struct buffer name = {0};
    for (size_t i = 0; i < script->value_count; i++) {
        name.size = 0;
        buffer_add_bytes(&name, name_in(script->values[i]));
        json_object_set_new(values, buffer_text(&name), text_to_json(value_in(script->values[i])));
    }
    buffer_free(&name);
    csv_tasks_add_settings(&script->tasks, settings);
    json_object_set_new(settings, "set", values);
}

static bool write_tasks(struct job *job, int fd, const char *name, struct error *error)
{
    return csv_tasks_write(&((struct script_job *)job)->tasks, fd, name, error);
}

const struct job_kind script_kind = {
    .name = "run",
    .open = open_job,
    .close = close_job,
    .put_setup = put_setup,
    .add_settings = add_settings,
    .write_tasks = write_tasks,
    .report_data = distributions_json,
    .report_script = distributions_script,
};
