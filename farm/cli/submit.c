#include <stdio.h>
#include <unistd.h>

#include "cli/batch_command.h"
#include "cli/commands.h"

/* A misspelt file should not cost a wait in the queue. */
static bool check_files(const struct batch_command *batch, struct error *error)
{
    struct job_words files = {batch->wrapped.operands.items, batch->wrapped.operands.count};
    if (batch->job.rscript && batch->job.command.items[0][0] != '-')
        files = (struct job_words){batch->job.command.items, 1};
    for (size_t i = 0; i < files.count; i++)
        if (access(files.items[i], R_OK) != 0)
            return error_system(error, "cannot read %s", files.items[i]);
    return true;
}

int command_submit(const struct options *options)
{
    struct batch_command batch;
    struct error error;
    struct buffer id = {0};
    const bool ok = batch_command_plan(&batch, options, &error) && check_files(&batch, &error) &&
                    batch_job_submit(&batch.job, buffer_bytes(&batch.script), &id, &error);
    if (ok)
        puts(buffer_text(&id));
    buffer_free(&id);
    batch_command_free(&batch);
    return ok ? EXIT_OK : command_refuse(&error);
}
