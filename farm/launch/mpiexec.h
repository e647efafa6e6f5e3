#ifndef LAUNCH_MPIEXEC_H
#define LAUNCH_MPIEXEC_H

/* Tells the build's mpiexec where an allocation's ranks belong. */

#include "launch/allocation.h"

enum { MPIEXEC_MOST_WORDS = 12 };

/* For a process that is about to become mpiexec: sets its variables, and writes its command line
 * up to the program's name. Returns the end of those words, or NULL on failure. */
const char **mpiexec_prepare(const char **line, const struct allocation *allocation, unsigned ranks,
                             const char *transport);

#endif
