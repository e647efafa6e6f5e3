#include "cli/commands.h"

int command_run(const struct options *options)
{
    struct error error;
    error_set(&error, "%s is not built yet", options->command->name);
    return command_refuse(&error);
}
