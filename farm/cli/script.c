#include <stdio.h>

#include "cli/batch_command.h"
#include "cli/commands.h"

int command_script(const struct options *options)
{
    struct batch_command batch;
    struct error error;
    const bool ok = batch_command_plan(&batch, options, &error);
    if (ok)
        fputs(buffer_text(&batch.script), stdout);
    batch_command_free(&batch);
    return ok ? EXIT_OK : command_refuse(&error);
}
