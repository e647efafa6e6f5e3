#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "config.h"
#include "launch/doctor/doctor.h"
#include "launch/world.h"

/* The start of what a fixed command prints; "" if it fails. */
static struct path output_of(const char *command)
{
    struct path output = {{0}};
    FILE *stream = popen(command, "r");
    if (!stream)
        return output;
    const size_t size = fread(output.text, 1, sizeof output.text - 1, stream);
    output.text[pclose(stream) == 0 ? size : 0] = '\0';
    return output;
}

static void check_path(json_t *findings)
{
    struct path found = output_of("command -v mpiexec");
    found.text[strcspn(found.text, "\n")] = '\0';
    struct path theirs;
    struct path ours;
    if (realpath(found.text, theirs.text) && realpath(BUILD_MPIEXEC, ours.text) &&
        strcmp(theirs.text, ours.text) != 0)
        doctor_add(
            findings, "notes",
            "the mpiexec on PATH, %s, is not this build's. Start rankfarm with " BUILD_MPIEXEC
            " or with -j N",
            found.text);
}

static void check_slurm(json_t *findings)
{
    /* Unconfigured, srun would search the DNS for a controller. */
    if (!getenv("SLURM_CONF") && !getenv("SLURM_JOB_ID") &&
        access("/etc/slurm/slurm.conf", F_OK) != 0)
        return;
    const char *wanted = world_is_open_mpi() ? "pmix" : "pmi2";
    const struct path kinds = output_of("timeout 10 srun --mpi=list 2>&1");
    if (kinds.text[0] && !strstr(kinds.text, wanted))
        doctor_add(
            findings, "notes",
            "this Slurm has no --mpi=%s, so srun cannot start the farm. Give rankfarm script "
            "and rankfarm submit --launcher mpiexec",
            wanted);
}

void doctor_check_launchers(json_t *findings)
{
    check_path(findings);
    check_slurm(findings);
}
