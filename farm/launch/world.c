#include "launch/world.h"

#include <limits.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "config.h"
#include "launch/surroundings.h"

enum { FINISH_SECONDS = 5, LAUNCHER_SECONDS = 10, EXIT_BAD_SETUP = 2 };
enum { EARLY_DESCRIPTORS = 64, MOST_DESCRIPTORS = 65536 };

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
    world_finish(EXIT_BAD_SETUP);
    return refuse_launcher(launch, error);
}

static volatile sig_atomic_t final_status;

static void give_up(int number)
{
    (void)number;
    _exit(final_status);
}

static void bound_the_wait(int status)
{
    fflush(NULL);
    final_status = status;
    signal(SIGALRM, give_up);
    alarm(FINISH_SECONDS);
}

/* Open MPI leaves with several small messages to its launcher, on one of its first sockets. TCP
 * would hold all but the first of them back for 40 ms. */
static void send_at_once(void)
{
    for (int fd = STDERR_FILENO + 1; fd < EARLY_DESCRIPTORS; fd++)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void world_finish(int status)
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    bound_the_wait(status);
    /* MPICH 4.0 over UCX's tcp often hangs in MPI_Finalize unless all ranks pause first. */
    if (!world_is_open_mpi() && size > 1)
        clock_sleep(0.1);
    send_at_once();
    MPI_Finalize();
    alarm(0);
    /* Intel MPI's launcher reports 255 if a rank fails while those on other hosts are leaving. */
    if (status != 0 && size > 1 && strstr(world_library().text, "Intel"))
        clock_sleep(1);
}

void world_abort(int status)
{
    bound_the_wait(status);
    clock_sleep(0.1); /* lets the launcher pass on what was printed */
    MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}

static bool runs(pid_t process, const char *name)
{
    char link[32];
    char program[PATH_MAX];
    snprintf(link, sizeof link, "/proc/%d/exe", process);
    return realpath(link, program) && strcmp(basename(program), name) == 0;
}

static bool is_launcher(pid_t process)
{
    return runs(process, "orterun") || runs(process, "prte") || runs(process, "mpiexec.hydra");
}

/* After an abort, the launchers of Open MPI and Intel MPI wait without limit to hear from a host
 * that is cut off. So a process stays behind, and kills a launcher that outlasts the wait. */
void world_abandon(int status)
{
    const pid_t launcher =
        runs(getppid(), "hydra_pmi_proxy") ? surroundings_parent_of(getppid()) : getppid();
    if (!is_launcher(launcher) || fork() != 0)
        world_abort(status);
    setsid();
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        close(fd);
    const double deadline = clock_seconds() + LAUNCHER_SECONDS;
    while (is_launcher(launcher) && clock_seconds() < deadline)
        clock_sleep(0.1);
    if (is_launcher(launcher))
        kill(launcher, SIGKILL);
    _exit(0);
}
