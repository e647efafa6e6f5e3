#include "jobs/function/function_job.h"

#include "jobs/distributions/distributions.h"

#include "jobs/function/call.h"

static void put_setup(const struct job *job, struct buffer *setup)
{
    buffer_add_bytes(setup, ((const struct function_job *)job)->setup);
}

static void add_settings(const struct job *job, json_t *settings)
{
    json_object_update(settings, ((const struct function_job *)job)->settings);
}

/* False if the call was given up first. */
static bool add_rows(struct call *call, struct tasklist_writer *writer)
{
    for (;;) {
        uint64_t index;
        struct row row;
        enum supply supply;
        while ((supply = call_take_row(call, &index, &row)) == SUPPLY_MORE)
            tasklist_add(writer, &row);
        if (supply == SUPPLY_ENDED)
            return true;
        session_link_wait(call->link, 0.5);
        if (!call_gather(call))
            return false;
    }
}

static bool write_tasks(struct job *job, int fd, const char *name, struct error *error)
{
    const struct function_job *function = (const struct function_job *)job;
    struct tasklist_writer writer;
    tasklist_begin(&writer, fd, name, function->layout);
    const bool whole = add_rows(function->call, &writer);
    return tasklist_end(&writer, error) &&
           (whole || error_set(error, "the R session did not send all its tasks"));
}

static bool write_shared(const struct job *job, const char *folder, struct error *error)
{
    return segments_save(&((const struct function_job *)job)->call->link->segments, folder, error);
}

const struct job_kind function_kind = {
    .name = "r",
    .put_setup = put_setup,
    .add_settings = add_settings,
    .write_tasks = write_tasks,
    .write_shared = write_shared,
    .report_data = distributions_json,
    .report_script = distributions_script,
};
