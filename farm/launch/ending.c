#include "launch/ending.h"

#include <limits.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "launch/surroundings.h"
#include "launch/world.h"
#include "launch/world_messages.h"

enum { FINISH_SECONDS = 5, LAUNCHER_SECONDS = 10 };
enum { EARLY_DESCRIPTORS = 64, MOST_DESCRIPTORS = 65536 };

static volatile sig_atomic_t final_status;

/* What a rank that gives up tells its launcher first, if anything. */
static struct last_word {
    int fd;
    size_t size;
    char text[32];
} last_word = {.fd = -1};

/* When ranks exit from within MPI_Finalize, MPICH's launcher makes up a status of its own. It is
 * too late for MPI_Abort by then, so this is the line of the PMI-1 protocol which that would send.
 */
static void prepare_last_word(int status)
{
    const char *fd = getenv("PMI_FD");
    if (!world_is_under_hydra() || !fd)
        return;
    last_word.fd = (int)strtol(fd, NULL, 10);
    last_word.size =
        (size_t)snprintf(last_word.text, sizeof last_word.text, "cmd=abort exitcode=%d\n", status);
}

static void give_up(int number)
{
    (void)number;
    if (send(last_word.fd, last_word.text, last_word.size, MSG_NOSIGNAL) > 0)
        sleep(FINISH_SECONDS); /* the launcher ends this rank */
    _exit(final_status);
}

static void bound_the_wait(unsigned seconds, int status)
{
    fflush(NULL);
    final_status = status;
    signal(SIGALRM, give_up);
    alarm(seconds);
}

/* Open MPI leaves with several small messages to its launcher, on one of its first sockets. TCP
 * would hold all but the first of them back for 40 ms. */
static void send_at_once(void)
{
    for (int fd = STDERR_FILENO + 1; fd < EARLY_DESCRIPTORS; fd++)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

/* Rank 0 lets the others go, all at once. */
static void leave_together(int rank, int size, double patience)
{
    const double deadline = clock_seconds() + 2 * patience; /* rank 0 gives up first */
    MPI_Request request;
    if (rank > 0) {
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, WORLD_TAG_LEAVE, MPI_COMM_WORLD, &request);
        world_message_completes(&request, deadline);
        return;
    }
    for (int other = 1; other < size; other++) {
        MPI_Isend(NULL, 0, MPI_BYTE, other, WORLD_TAG_LEAVE, MPI_COMM_WORLD, &request);
        world_message_completes(&request, deadline);
    }
}

void ending_finish(int status, double patience)
{
    int rank;
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    leave_together(rank, size, patience);
    /* In MPICH 4.0's MPI_Finalize over UCX's tcp, each rank asks its peers for an answer, and stops
     * answering once it has them all. A rank that answers from an earlier MPI call, before it has
     * asked, waits for ever. The pause lets every rank end its last such call. */
    if (!world_is_open_mpi() && size > 1)
        clock_sleep(0.1);
    /* Only rank 0 has the status, so it gives up first. */
    if (rank == 0)
        prepare_last_word(status);
    bound_the_wait(rank == 0 ? FINISH_SECONDS : 2 * FINISH_SECONDS, status);
    send_at_once();
    MPI_Finalize();
    alarm(0);
    /* Intel MPI's launcher reports 255 if a rank fails while those on other hosts are leaving. */
    if (status != 0 && size > 1 && strstr(world_library().text, "Intel"))
        clock_sleep(1);
}

void ending_abort(int status)
{
    bound_the_wait(FINISH_SECONDS, status);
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
void ending_abandon(int status)
{
    const pid_t launcher =
        runs(getppid(), "hydra_pmi_proxy") ? surroundings_parent_of(getppid()) : getppid();
    if (!is_launcher(launcher) || fork() != 0)
        ending_abort(status);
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
