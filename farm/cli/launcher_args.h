#ifndef CLI_LAUNCHER_ARGS_H
#define CLI_LAUNCHER_ARGS_H

/* A launcher reads the command that it starts: to it, ":" begins another program and "--mca" is
 * an option of its own. */

#include "cli/options.h"

/* The same command, with such values joined to their options. The words end with NULL, and one
 * free() releases them. NULL if memory has run out. */
const char **launcher_args_escape(struct texts arguments);

#endif
