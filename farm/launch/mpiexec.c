#include "launch/mpiexec.h"

#include <jansson.h>
#include <mpi.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/launchers.h"
#include "config.h"
#include "launch/fabric.h"
#include "launch/variables.h"

/* The name of a file with that content, which lasts as long as mpiexec. NULL on failure. */
static const char *hold_file(struct bytes content)
{
    static char path[48];
    const int fd = memfd_create("hosts", 0);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), fd);
    return fd >= 0 && file_write_all(fd, content) ? path : NULL;
}

static bool is_set(const char *variable)
{
    return getenv(variable) != NULL;
}

#ifdef OPEN_MPI
static void stay_here(const struct allocation *allocation, const char *transport)
{
    if (OMPI_MAJOR_VERSION < 5) {
        setenv("OMPI_MCA_plm", "isolated", 0);      /* so that ssh is not needed */
        if (!is_set("OMPI_MCA_oob_tcp_if_exclude")) /* nor any network */
            setenv("OMPI_MCA_oob_tcp_if_include", "lo", 0);
        setenv("OMPI_MCA_ras", "^slurm,gridengine,tm,lsf", 0);
    } else if (allocation->in_job) {
        return; /* Open MPI 5 reads the allocation itself, and may use more of it than this host */
    }
    /* Open MPI's search for fabrics takes longer than starting R. */
    if ((strcmp(transport, "auto") == 0 || strcmp(transport, "shm") == 0) &&
        !is_set("OMPI_MCA_pml") && !is_set("OMPI_MCA_btl") && !is_set("UCX_TLS") &&
        !fabric_glance().configured[0]) {
        setenv("OMPI_MCA_pml", "ob1", 1);
        setenv("OMPI_MCA_btl", "self,vader", 1);
        setenv(LAUNCHERS_HWLOC_NAME, LAUNCHERS_HWLOC_VALUE, 0);
    }
}

/* Unless its slots are spelt out, Open MPI gives a host that is named once a rank for each core,
 * and one of Grid Engine's a rank for each of the job's CPUs there. */
static const char *hold_slots(struct bytes hosts)
{
    char *names = strndup((const char *)hosts.data, hosts.size);
    json_t *slots = json_object();
    const char *name;
    for (char *rest = names; (name = strsep(&rest, "\n")) && *name;)
        json_object_set_new(slots, name,
                            json_integer(json_integer_value(json_object_get(slots, name)) + 1));
    struct buffer text = {0};
    const json_t *count;
    json_object_foreach (slots, name, count)
        buffer_printf(&text, "%s slots=%d\n", name, (int)json_integer_value(count));
    const char *path = text.size > 0 ? hold_file(buffer_bytes(&text)) : NULL;
    buffer_free(&text);
    json_decref(slots);
    free(names);
    return path;
}

/* Over ssh, Open MPI passes on only the variables that it is told to. */
static bool pass_variables(void)
{
    regex_t of_a_host;
    if (regcomp(&of_a_host, VARIABLES_OF_A_HOST, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    struct buffer list = {0};
    struct buffer name = {0};
    buffer_add_text(&list, variables_find((const char *const *)environ, VARIABLES_TO_PASS));
    for (char **entry = environ; *entry; entry++) {
        buffer_clear(&name);
        buffer_add(&name, *entry, strcspn(*entry, "="));
        /* A semicolon would split the name, and Open MPI drops a list that has an unknown one. */
        if (regexec(&of_a_host, buffer_text(&name), 0, NULL, 0) != 0 &&
            !strchr(buffer_text(&name), ';'))
            buffer_printf(&list, "%s%s", list.size > 0 ? ";" : "", buffer_text(&name));
    }
    const bool ok = !list.failed && setenv(VARIABLES_TO_PASS, buffer_text(&list), 1) == 0;
    buffer_free(&name);
    buffer_free(&list);
    regfree(&of_a_host);
    return ok;
}

/* Ranks are not bound, so that --threads gets its CPUs. */
static const char **add_flags(const char **at, const struct allocation *allocation,
                              const char *transport)
{
    *at++ = "--oversubscribe";
    *at++ = "--bind-to";
    *at++ = "none";
    if (geteuid() == 0)
        *at++ = "--allow-run-as-root";
    if (allocation->local) {
        stay_here(allocation, transport);
        return at;
    }
    if (allocation->hosts.size > 0) {
        *at++ = "--hostfile";
        if (!(*at++ = hold_slots(buffer_bytes(&allocation->hosts))))
            return NULL;
    }
    return pass_variables() ? at : NULL;
}
#else
/* Hydra, of MPICH and Intel MPI, is told by its variables, which other launchers pass over. */
static const char **add_flags(const char **at, const struct allocation *allocation,
                              const char *transport)
{
    (void)transport;
    const struct bytes hosts =
        allocation->local ? bytes_of("localhost\n") : buffer_bytes(&allocation->hosts);
    if (hosts.size == 0 || is_set("HYDRA_HOST_FILE") || is_set("I_MPI_HYDRA_HOST_FILE"))
        return at;
    const char *path = hold_file(hosts);
    if (!path)
        return NULL;
    setenv("HYDRA_HOST_FILE", path, 1);
    setenv("I_MPI_HYDRA_HOST_FILE", path, 1);
    if (allocation->local) {
        setenv("HYDRA_LAUNCHER", "fork", 1);
        setenv("I_MPI_HYDRA_BOOTSTRAP", "fork", 1);
    }
    return at;
}
#endif

/* Under Slurm, mpiexec reaches other nodes with srun. */
static void prepare_for_srun(void)
{
    setenv("SLURM_OVERLAP", "1", 0); /* or it may wait for CPUs that the caller's step holds */
    /* A job inherits the variables of the job or step in which it was submitted. Only Slurm sets a
     * binding's type, and srun refuses two kinds of memory; with none, a step has the job's. */
    if (is_set("SLURM_CPU_BIND_TYPE"))
        unsetenv("SLURM_CPU_BIND");
    if (is_set("SLURM_MEM_PER_CPU") && is_set("SLURM_MEM_PER_NODE")) {
        unsetenv("SLURM_MEM_PER_CPU");
        unsetenv("SLURM_MEM_PER_NODE");
    }
}

const char **mpiexec_prepare(const char **line, const struct allocation *allocation, unsigned ranks,
                             const char *transport)
{
    static char number[16];
    snprintf(number, sizeof number, "%u", ranks);
    /* Either launcher fills each of Slurm's nodes with as many ranks as this variable says. */
    const struct bytes ranks_per_node = buffer_bytes(&allocation->ranks_per_node);
    if (ranks_per_node.size > 0) {
        char *entry;
        if (asprintf(&entry, "SLURM_TASKS_PER_NODE=%.*s", BYTES_ARGS(ranks_per_node)) < 0 ||
            putenv(entry) != 0)
            return NULL;
    }
    if (allocation->in_job)
        prepare_for_srun();
    line[0] = BUILD_MPIEXEC;
    const char **at = add_flags(line + 1, allocation, transport);
    if (!at)
        return NULL;
    *at++ = "-n";
    *at++ = number;
    return at;
}
