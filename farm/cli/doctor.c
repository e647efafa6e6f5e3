#include <stdio.h>

#include "cli/commands.h"
#include "config.h"
#include "launch/doctor/doctor.h"
#include "launch/ending.h"
#include "launch/foreground_socket.h"
#include "launch/launcher.h"
#include "launch/surroundings.h"
#include "launch/world.h"

/* Takes the array. */
static int print(json_t *ranks, const struct options *options)
{
    struct buffer report = {0};
    const size_t problems = doctor_report(ranks, (unsigned)options->threads, &report);
    fputs(buffer_text(&report), stdout);
    fflush(stdout);
    buffer_free(&report);
    json_decref(ranks);
    return problems > 0 ? EXIT_FAILURES : EXIT_OK;
}

/* What can still be learned when MPI does not start. */
static int examine_without_mpi(const struct options *options, unsigned ranks)
{
    struct transport_choice transport;
    struct error error;
    if (!transport_apply(options->transport, &transport, &error))
        return command_refuse(&error);
    json_t *findings = doctor_examine((unsigned)options->threads, &transport);
    doctor_check_launchers(findings);
    doctor_add(findings, "problems",
               BUILD_MPIEXEC " could not run %u ranks; its own words are above. Load the MPI "
                             "module that rankfarm was built with, and check OMPI_*, HYDRA_* and "
                             "UCX_* variables. --transport shm avoids the network, and -j 1 the "
                             "launcher",
               ranks);
    return print(json_pack("[o]", findings), options);
}

static int examine_as_rank(const struct options *options)
{
    const bool attached = surroundings_launch().rank == 0 && foreground_attach();
    struct transport_choice transport;
    struct error error;
    if (!transport_apply(options->transport, &transport, &error) || !world_start(&error))
        return command_refuse_once(&error);
    json_t *findings = doctor_examine((unsigned)options->threads, &transport);
    if (surroundings_launch().rank == 0)
        doctor_check_launchers(findings);
    bool whole;
    json_t *ranks = doctor_gather(findings, options->host_timeout, &whole);
    int status = ranks ? print(ranks, options) : EXIT_OK;
    json_decref(findings);
    if (attached) {
        foreground_tell(status);
        status = EXIT_OK; /* or the launcher would print a banner */
    }
    if (!whole)
        ending_abandon(EXIT_FAILURES);
    ending_finish(status, options->host_timeout);
    return status;
}

static int examine(const struct options *options, const struct allocation *allocation)
{
    /* Two ranks are enough to try the launcher and the wire of one host. */
    unsigned ranks = allocation->in_job && allocation->ranks > 2 ? allocation->ranks : 2;
    if (options->jobs)
        ranks = (unsigned)options->jobs;
    if (allocation->launch.variable || ranks == 1)
        return examine_as_rank(options);
    struct error error;
    bool begun;
    const int status = launcher_run(allocation, ranks, options->transport, options->arguments.items,
                                    &begun, &error);
    return status >= 0 ? status : examine_without_mpi(options, ranks);
}

int command_doctor(const struct options *options)
{
    struct allocation allocation = surroundings_enter((unsigned)options->threads);
    const int status = examine(options, &allocation);
    allocation_free(&allocation);
    return status;
}
