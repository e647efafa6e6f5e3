#ifndef BASE_LAUNCHERS_H
#define BASE_LAUNCHERS_H

#include <stdbool.h>

/* Whether an entry of the environment is of a kind that MPI launchers give their ranks. */
bool launchers_set(const char *entry);

#endif
