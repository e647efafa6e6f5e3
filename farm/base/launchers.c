#include "base/launchers.h"

#include <string.h>

bool launchers_set(const char *entry)
{
    static const char *const prefixes[] = {
        "OMPI_",       "ORTE_",     "PRTE_",         "PMIX_",           "PMI_",
        "HYDRA_",      "HYDI_",     "MPI_LOCAL",     "MPIR_CVAR_",      "I_MPI_HYDRA_",
        "SLURM_STEP_", "SLURM_PMI", "SLURM_STEPID=", "SLURM_MPI_TYPE=", "RANKFARM_SUPERVISOR",
    };
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(entry, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return strcmp(entry, LAUNCHERS_HWLOC_NAME "=" LAUNCHERS_HWLOC_VALUE) == 0;
}
