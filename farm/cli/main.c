#include <stdio.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "launch/surroundings.h"
#include "launch/world.h"

int command_refuse(const struct error *error)
{
    log_note("%s", error->text);
    return EXIT_USAGE;
}

int command_refuse_once(const struct error *error)
{
    return surroundings_launch().rank == 0 ? command_refuse(error) : world_leave_to_first();
}

int main(int argc, char **argv)
{
    struct options options;
    struct error error;
    int status = EXIT_OK;
    const struct texts arguments = {(const char **)argv + 1, (size_t)argc - 1};
    switch (options_parse(&options, arguments, &error)) {
    case PARSED_COMMAND:
        status = options.command->run(&options);
        break;
    case PARSED_HELP:
        help_print(options.command);
        status = argc > 1 ? EXIT_OK : EXIT_USAGE;
        break;
    case PARSED_VERSION:
        help_print_version();
        break;
    case PARSED_BADLY:
        status = command_refuse_once(&error);
        break;
    }
    options_free(&options);
    if (fflush(stdout) != 0) {
        error_system(&error, "cannot write the output");
        return command_refuse(&error);
    }
    return status;
}
