#ifndef CLI_SHIELD_H
#define CLI_SHIELD_H

/* A launcher reads the command that it starts: to it, ":" begins another program and "--mca" is
 * an option of its own. */

#include "cli/options.h"

/* The same command, with such values joined to their options. The words end with NULL, and one
 * free() releases them. NULL if memory has run out. */
const char **shield_arguments(struct texts arguments);

#endif
