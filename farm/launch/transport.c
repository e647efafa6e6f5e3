#include "launch/transport.h"

#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "engine/convert.h"
#include "launch/policy.h"
#include "launch/surroundings.h"

/* Open MPI and UCX each want about 4 MiB of /dev/shm for a rank, and fail without it. A container
 * often has less, and then their files go to the temporary folder. */
static void spare_shared_memory(void)
{
    enum { BYTES_A_CPU = 8 << 20 };
    static const char *const folders[] = {"OMPI_MCA_btl_vader_backing_directory",
                                          "OMPI_MCA_btl_sm_backing_directory", "UCX_POSIX_DIR"};
    struct statvfs room;
    if (statvfs("/dev/shm", &room) != 0 || room.f_blocks == 0 /* no limit */ ||
        (uint64_t)room.f_bavail * room.f_frsize >= (uint64_t)surroundings_cpus() * BYTES_A_CPU)
        return;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        setenv(folders[i], path_temporary(), 0);
}

bool transport_apply(const char *mode, struct transport_choice *choice, struct error *error)
{
    static const char *const names[] = {
        [POLICY_AUTO] = "auto", [POLICY_TCP] = "tcp", [POLICY_SHM] = "shm", [POLICY_SITE] = "site"};
    enum policy_mode chosen = POLICY_AUTO;
    while (strcmp(mode, names[chosen]) != 0)
        if (chosen++ == POLICY_SITE)
            return error_set(error, "the transport is auto, tcp, shm or site, not \"%s\"", mode);

    const char *const *environment = (const char *const *)environ;
    const struct fabric fabric =
        policy_needs_probe(chosen, environment) ? fabric_probe() : fabric_glance();
    const struct policy policy = policy_choose(chosen, &fabric, environment);
    for (size_t i = 0; i < policy.count; i++)
        if (setenv(policy.variables[i].name, policy.variables[i].value, 1) != 0)
            return error_memory(error);
    if (chosen != POLICY_SITE)
        spare_shared_memory();
    *choice = policy.choice;
    return true;
}

bool rankfarm_transport_apply(const char *mode, rankfarm_error *note)
{
    struct transport_choice choice;
    struct error error;
    const bool ok = transport_apply(mode ? mode : "auto", &choice, &error);
    if (ok)
        error_set(&error, "%s", choice.warning);
    error_out(&error, note);
    return ok;
}
