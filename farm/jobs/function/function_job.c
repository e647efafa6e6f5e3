#include "jobs/function/function_job.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "jobs/distributions/distributions.h"

static void put_setup(const struct job *job, struct buffer *setup)
{
    buffer_add_bytes(setup, ((const struct function_job *)job)->setup);
}

static void add_settings(const struct job *job, json_t *settings)
{
    json_object_update(settings, ((const struct function_job *)job)->settings);
}

static bool copy_tasks(struct job *job, int fd, const char *name, struct error *error)
{
    const int from = open(((struct function_job *)job)->tasks, O_RDONLY | O_CLOEXEC);
    ssize_t copied = -1;
    while (from >= 0 && (copied = sendfile(fd, from, NULL, 1 << 30)) > 0)
        continue;
    const bool ok = copied == 0 || error_system(error, "cannot write %s", name);
    if (from >= 0)
        close(from);
    return ok;
}

const struct job_kind function_kind = {
    .name = "r",
    .put_setup = put_setup,
    .add_settings = add_settings,
    .write_tasks = copy_tasks,
    .report_data = distributions_json,
    .report_script = distributions_script,
};
