#include "cli/startup.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/connecting.h"
#include "cli/launcher_args.h"
#include "cli/stop.h"
#include "config.h"
#include "launch/ending.h"
#include "launch/foreground_socket.h"
#include "launch/launcher.h"
#include "launch/surroundings.h"
#include "launch/suspend.h"
#include "launch/transport.h"
#include "launch/world.h"

static int supervise(const struct options *options, const struct allocation *allocation,
                     unsigned ranks)
{
    struct error error;
    bool begun;
    const char **arguments = launcher_args_escape(options->arguments);
    if (!arguments)
        return error_memory(&error), command_refuse(&error);
    const int status =
        launcher_run(allocation, ranks, options->transport, arguments, &begun, &error);
    free(arguments);
    if (status >= 0)
        return status;
    if (!begun)
        return command_refuse(&error);
    log_note("%s. Recorded results are kept, and the same command resumes", error.text);
    return EXIT_RESUME;
}

static json_t *describe(const struct options *options, const struct transport_choice *transport)
{
    return json_pack("{s:{s:s, s:s, s:s}, s:{s:s, s:s, s:s}}", "versions", "r", BUILD_R_VERSION,
                     "mpi", world_library().text, "ucx", transport->ucx, "transport", "mode",
                     options->transport, "UCX_TLS", transport->setting, "reason",
                     transport->reason);
}

static void advise(const struct startup *startup, const struct transport_choice *transport,
                   bool attached)
{
    const struct options *options = startup->options;
    if (transport->warning[0])
        log_note("%s", transport->warning);
    if (!attached && options->jobs > 0 && options->jobs != (uint64_t)startup->ranks)
        log_note("-j has no effect under a launcher; the farm is its %d ranks", startup->ranks);
    if (options->threads > surroundings_cpus())
        log_note("--threads is %d, but a rank may use only %u CPU%s%s", (int)options->threads,
                 surroundings_cpus(), surroundings_cpus() == 1 ? "" : "s",
                 attached || !surroundings_launch().variable
                     ? ""
                     : "; give ranks more, as with --bind-to none or --cpus-per-task");
}

static void follow(rankfarm_farm *farm)
{
    rankfarm_error error;
    rankfarm_status status;
    do
        status = rankfarm_farm_run(farm, NULL, NULL, NULL, &error);
    while (status != RANKFARM_CLOSED && status != RANKFARM_LOST);
    if (rankfarm_farm_close(farm))
        return;
    clock_sleep(30);  /* if rank 0 lives, it is writing the outputs, and ends the job after that */
    if (!stop_signal) /* or that is what woke this rank, and rank 0 has said it all */
        log_note("%s", error.text);
    ending_abandon(EXIT_RESUME);
}

/* Only rank 0's status counts, as launchers combine those of all ranks. */
static int end(const struct startup *startup, int status, bool whole, bool attached)
{
    if (attached) {
        fflush(NULL);
        foreground_tell(status);
        status = EXIT_OK; /* or the launcher would print a banner */
    }
    if (!whole)
        ending_abandon(attached ? EXIT_RESUME : status);
    /* After passing on a signal, MPICH's launcher often reports 0 whatever the ranks return. */
    if (stop_signal && status != EXIT_OK && startup->ranks > 1 && world_is_under_hydra())
        ending_abort(status);
    ending_finish(status, startup->options->host_timeout);
    return status;
}

static int run_rank(struct startup *startup, int (*lead)(const struct startup *startup))
{
    const struct options *options = startup->options;
    /* Reports of a few megabytes come and go all the time; their pages are worth keeping. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    stop_catch_signals();
    const bool attached = surroundings_launch().rank == 0 && foreground_attach();
    if (!attached)
        foreground_leash();
    if (!surroundings_launch().variable)
        suspend_on_signal();
    connecting_begin(options->host_timeout);
    struct transport_choice transport;
    struct error error;
    if (!transport_apply(options->transport, &transport, &error) || !world_start(&error)) {
        if (attached)
            foreground_tell(EXIT_USAGE);
        return command_refuse_once(&error);
    }
    stop_catch_signals(); /* UCX takes SIGHUP as it starts */

    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &startup->ranks);
    const rankfarm_options farming = {(unsigned)options->threads, options->dedicated_master,
                                      options->host_timeout, &stop_signal,
                                      startup->job ? job_program(startup->job) : NULL};
    rankfarm_error failure;
    if (!(startup->farm = rankfarm_farm_open(MPI_COMM_WORLD, &farming, &failure))) {
        log_note("%s", failure.text);
        ending_abort(EXIT_USAGE);
    }
    connecting_end();
    if (rank > 0) {
        follow(startup->farm);
        return end(startup, EXIT_OK, true, false);
    }
    if (attached)
        foreground_tell(FOREGROUND_BEGUN);
    advise(startup, &transport, attached);
    startup->about = describe(options, &transport);
    const int status = lead(startup);
    json_decref(startup->about);
    return end(startup, status, rankfarm_farm_close(startup->farm), attached);
}

int startup_run(const struct options *options, struct job *job,
                int (*lead)(const struct startup *startup))
{
    /* A standard descriptor that is closed would be given to the next file opened. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    struct allocation allocation = surroundings_enter((unsigned)options->threads);
    const unsigned ranks = options->jobs ? (unsigned)options->jobs : allocation.ranks;
    /* Even a single rank is launched if its CPU is on another host, unless -j 1 keeps it here. */
    const bool launches =
        !allocation.launch.variable && (ranks > 1 || (!allocation.local && !options->jobs));
    const int status = launches ? supervise(options, &allocation, ranks) : EXIT_OK;
    allocation_free(&allocation);
    if (launches)
        return status;
    stop_after(options->walltime);
    struct startup startup = {options, .job = job, .stop = &stop_signal};
    return run_rank(&startup, lead);
}
