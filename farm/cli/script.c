#include <stdio.h>

#include "cli/batch.h"
#include "cli/commands.h"

int command_script(const struct options *options)
{
    struct batch batch;
    struct error error;
    const bool ok = batch_plan(&batch, options, &error);
    if (ok)
        fputs(buffer_text(&batch.script), stdout);
    batch_free(&batch);
    return ok ? EXIT_OK : command_refuse(&error);
}
