#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

/* To standard output. With no command, lists the commands. */
void help_print(const struct command *command);
void help_print_version(void);

#endif
