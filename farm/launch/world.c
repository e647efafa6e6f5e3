#include "launch/world.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "config.h"
#include "launch/surroundings.h"

enum { EXIT_BAD_SETUP = 2 };

bool world_is_open_mpi(void)
{
#ifdef OPEN_MPI
    return true;
#else
    return false;
#endif
}

struct library_name world_library(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int size;
    MPI_Get_library_version(text, &size);
    struct library_name name = {{0}};
    size_t length = 0;
    for (const char *c = text; *c && !strchr(",\n", *c) && length + 1 < sizeof name.text; c++) {
        if (*c != ' ' && *c != '\t')
            name.text[length++] = *c;
        else if (length > 0 && name.text[length - 1] != ' ')
            name.text[length++] = ' ';
    }
    return name;
}

bool world_is_under_hydra(void)
{
    return getenv("MPI_LOCALNRANKS") != NULL;
}

int world_leave_to_first(void)
{
    clock_sleep(0.5);
    return EXIT_BAD_SETUP;
}

static bool refuse_launcher(struct launch launch, struct error *error)
{
    const char *advice = "that launcher belongs to another MPI. Use " BUILD_MPIEXEC ", or -j N";
    if (getenv("SLURM_STEP_NUM_TASKS") && !getenv("OMPI_COMM_WORLD_SIZE") &&
        !world_is_under_hydra())
        advice = world_is_open_mpi() ? "srun did not connect them. Use srun --mpi=pmix"
                                     : "srun did not connect them. Use srun --mpi=pmi2";
    return error_set(error,
                     "the launcher started %d ranks (%s), but this build's %s would run each "
                     "alone: %s",
                     launch.size, launch.variable, world_library().text, advice);
}

/* Open MPI 4 can be built with a component for Slurm's PMI-2. */
static bool open_mpi_speaks_pmi2(void)
{
    int unused;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &unused);
    const bool found = MPI_T_cvar_get_index("pmix_s2_priority", &unused) == MPI_SUCCESS;
    MPI_T_finalize();
    return found;
}

bool world_start(struct error *error)
{
    const struct launch launch = surroundings_launch();
    /* Open MPI would abort, at length, in a step that srun made without PMIx. */
    if (world_is_open_mpi() && launch.size > 1 && !getenv("PMIX_RANK") &&
        !getenv("OMPI_COMM_WORLD_SIZE") &&
        (!getenv("PMI_FD") || (getenv("SLURM_STEP_ID") && !open_mpi_speaks_pmi2())))
        return refuse_launcher(launch, error);
    /* So would MPICH 5 under Open MPI's launcher. */
    if (!world_is_open_mpi() && launch.size > 1 && getenv("OMPI_COMM_WORLD_SIZE"))
        return refuse_launcher(launch, error);
    if (launch.size == 1 && !getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMIX_RANK")) {
        /* Alone, Open MPI needs neither its daemon, which wants ssh, nor a search for fabrics. */
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        /* All such ranks of a host would share one session folder, and remove it from under each
         * other. */
        setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self", 0);
    }
    int provided;
    int size;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > 1 || (launch.size <= 1 && launch.rank == 0))
        return true;
    MPI_Finalize();
    return refuse_launcher(launch, error);
}
