#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/csv_job.h"
#include "wire/value.h"

static bool check(const struct options *options, struct error *error)
{
    for (size_t i = 0; i < options->set.count; i++) {
        const char *pair = options->set.items[i];
        if (!strchr(pair, '=') || pair[strspn(pair, " ")] == '=')
            return error_set(error, "--set takes NAME=VALUE, not \"%s\"", pair);
    }
    const char *extension = strrchr(options->operands.items[0], '.');
    if (extension && strcasecmp(extension, ".csv") == 0)
        return error_set(error, "%s is not an R script; the script comes first, then the tasks",
                         options->operands.items[0]);
    if (options->order && !options->by)
        return error_set(error, "--order sorts each group, so it needs --by");
    if (options->operands.count == 1 && (!options->reps || options->by || options->key))
        return error_set(error, "run needs a CSV file of tasks after the script, or --reps alone; "
                                "see rankfarm run --help");
    return csv_job_check(options, error);
}

/* Also records the values in the settings. */
static void put_set_values(struct buffer *setup, const struct texts *set, json_t *settings)
{
    struct buffer names = {0};
    json_t *recorded = json_object();
    value_begin(setup, VALUE_LIST, set->count, true);
    for (size_t i = 0; i < set->count; i++) {
        const char *name = set->items[i] + strspn(set->items[i], " ");
        const char *value = strchr(name, '=') + 1;
        size_t length = (size_t)(value - 1 - name);
        while (name[length - 1] == ' ')
            length--;
        table_put_cell(setup, value);
        value_put_text_item(&names, (struct bytes){(const uint8_t *)name, length}, TEXT_UTF8);
        json_object_setn_new(recorded, name, length, manifest_string(value));
    }
    put_count(setup, 1);
    value_put_name(setup, "names");
    value_begin(setup, VALUE_TEXT, set->count, false);
    buffer_add_bytes(setup, buffer_bytes(&names));
    setup->failed |= names.failed;
    buffer_free(&names);
    json_object_set_new(settings, "set", recorded);
}

/* What plan_script in workers/r/script.R reads. */
static bool make_setup(struct csv_job *job, struct buffer *setup, struct error *error)
{
    static const char *const names[] = {"kind",  "code",     "name", "fields",
                                        "group", "repeated", "set"};
    const size_t count = sizeof names / sizeof *names;
    const struct options *options = job->station->options;
    value_begin(setup, VALUE_LIST, count, true);
    value_put_text(setup, bytes_of("script"));
    value_put_raw(setup, job->order.script);
    value_put_text(setup, bytes_of(job->order.script_name));
    value_put_texts(setup, job->layout.names, job->layout.field_count);
    value_put_logical(setup, options->by != NULL);
    value_put_logical(setup, options->reps > 0);
    put_set_values(setup, &options->set, job->order.settings);
    value_end_named(setup, names, count);
    job->order.plan.job.setup = (rankfarm_bytes){setup->data, setup->size};
    return !setup->failed || error_memory(error);
}

static int lead(const struct station *station)
{
    const struct texts *operands = &station->options->operands;
    struct buffer script = {0};
    struct buffer setup = {0};
    struct csv_job job = {0};
    struct error error;
    bool ok =
        file_read(operands->items[0], &script, &error) &&
        csv_job_open(&job, station, operands->count > 1 ? operands->items[1] : NULL, false, &error);
    job.order.kind = "run";
    job.order.script_name = operands->items[0];
    job.order.script = buffer_bytes(&script);
    ok = ok && make_setup(&job, &setup, &error);
    const int status = ok ? csv_job_run(&job) : command_refuse(&error);
    csv_job_close(&job);
    buffer_free(&setup);
    buffer_free(&script);
    return status;
}

int command_run(const struct options *options)
{
    struct error error;
    return check(options, &error) ? station_run(options, NULL, lead) : command_refuse_once(&error);
}
