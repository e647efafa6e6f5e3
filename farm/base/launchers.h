#ifndef BASE_LAUNCHERS_H
#define BASE_LAUNCHERS_H

#include <stdbool.h>

/* Spares Open MPI the listing of a host's devices, where ranks share memory and are not bound. */
#define LAUNCHERS_HWLOC_NAME "HWLOC_COMPONENTS"
#define LAUNCHERS_HWLOC_VALUE "-linuxio,-pci"

/* Whether an entry of the environment is of a kind that MPI launchers give their ranks. */
bool launchers_set(const char *entry);

#endif
