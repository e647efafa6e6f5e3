#include "launch/fabric.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { PROBE_SECONDS = 60 };

static const char LIBRARY[] = "libucp.so.0";

/* The little of UCX's stable interface that is called, so that the build needs no UCX. */
struct ucp_config;
struct ucp_context;
struct ucp_params {
    uint64_t field_mask;
    uint64_t features;
    uint64_t unset[64];
};
enum { UCP_PARAM_FIELD_FEATURES = 1, UCP_FEATURE_TAG = 1, UCS_CONFIG_PRINT_CONFIG = 1 };

static void read_version(void *library, struct fabric *fabric)
{
    const char *(*version)(void) = dlsym(library, "ucp_get_version_string");
    if (version)
        snprintf(fabric->ucx, sizeof fabric->ucx, "%s", version());
}

/* A [section] with a key such as "CPU model" applies to some hosts only, which the probe leaves to
 * UCX to judge. */
static void read_setting(const char *text, struct fabric *fabric)
{
    for (bool conditional = false; *(text += strspn(text, " \t\r\n"));
         text += strcspn(text, "\n")) {
        if (!strchr("#;", *text) && strncmp(text, "UCX_", 4) != 0)
            conditional = *text != '[';
        if (conditional)
            continue;
        sscanf(text, "UCX_TLS =%*[ \t]%255[^ \t\r\n]", fabric->configured);
        sscanf(text, "UCX_TLS =%255[^ \t\r\n]", fabric->configured);
    }
}

/* In UCX's order, in which later files win. Its own prefix is known only to the probe. */
static void read_configuration(struct fabric *fabric)
{
    const char *const folders[] = {"/etc/ucx", getenv("HOME"), getenv("UCX_CONFIG_DIR"), "."};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        struct buffer text = {0};
        struct error ignored;
        if (folders[i] && file_read(path_join(folders[i], "ucx.conf").text, &text, &ignored))
            read_setting(buffer_text(&text), fabric);
        buffer_free(&text);
    }
}

struct fabric fabric_glance(void)
{
    struct fabric fabric = {0};
    read_configuration(&fabric);
#ifdef OPEN_MPI
    fabric.open_mpi = OMPI_MAJOR_VERSION;
#endif
    glob_t devices;
    fabric.verbs = glob("/sys/class/infiniband/*", 0, NULL, &devices) == 0;
    globfree(&devices);
    read_version(RTLD_DEFAULT, &fabric);
    return fabric;
}

/* UCX's settings, and then lines such as "resource 3 : md 2 dev 2 flags -- ud_verbs/mlx5_0:1"; NULL
 * if UCX does not start. */
static char *list_resources(void *library)
{
    int8_t (*read_config)(const char *, const char *, struct ucp_config **) =
        dlsym(library, "ucp_config_read");
    int8_t (*start)(unsigned, unsigned, const struct ucp_params *, const struct ucp_config *,
                    struct ucp_context **) = dlsym(library, "ucp_init_version");
    void (*print)(struct ucp_context *, FILE *) = dlsym(library, "ucp_context_print_info");
    void (*print_config)(const struct ucp_config *, FILE *, const char *, int) =
        dlsym(library, "ucp_config_print");
    const struct ucp_params params = {UCP_PARAM_FIELD_FEATURES, UCP_FEATURE_TAG, {0}};
    struct ucp_config *config;
    struct ucp_context *context;
    if (!read_config || !start || !print || !print_config ||
        read_config(NULL, NULL, &config) != 0 || start(1, 0, &params, config, &context) != 0)
        return NULL;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    print_config(config, stream, "", UCS_CONFIG_PRINT_CONFIG);
    print(context, stream);
    fclose(stream);
    return text;
}

/* Open MPI's choice of messaging layers, from the environment or its files, as in "^ucx". */
static const char *read_pml(void)
{
    static char value[4096];
    int index;
    int count;
    MPI_T_cvar_handle handle;
    if (MPI_T_cvar_get_index("pml", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS &&
        count < (int)sizeof value)
        MPI_T_cvar_read(handle, value);
    return value;
}

static bool is_intel_mpi(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int size;
    MPI_Get_library_version(text, &size);
    return strstr(text, "Intel") != NULL;
}

static void ask(struct fabric *fabric)
{
    bool always;
    bool on_mellanox;
    void *library;
    if (fabric->open_mpi) {
        /* The tools interface loads every component, and each finds its libraries its own way. */
        int provided;
        MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
        const char *pml = read_pml();
        always = strcmp(pml, "ucx") == 0;
        on_mellanox = !*pml || (*pml == '^') != (strstr(pml, "ucx") != NULL);
        library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    } else {
        /* MPICH's ch4:ucx has it loaded by now. libfabric's providers take the system's. */
        always = fabric->ucx[0] != '\0';
        on_mellanox = is_intel_mpi();
        library = dlopen(LIBRARY, RTLD_LAZY);
    }
    if (!library)
        return;
    read_version(library, fabric);
    char *resources = list_resources(library);
    fabric->unanswered = !resources;
    if (!resources)
        return;
    if (!strstr(resources, "UCX_TLS=all\n")) /* its default */
        read_setting(resources, fabric);
    fabric->offers = (strstr(resources, " tcp/") ? OFFERS_TCP : 0U) |
                     (strstr(resources, " ud_") ? OFFERS_UD : 0U) |
                     (strstr(resources, " dc_mlx5/") ? OFFERS_DC : 0U);
    fabric->carries = always || (on_mellanox && strstr(resources, "/mlx"));
    free(resources);
}

static _Noreturn void answer(struct fabric fabric, int fd)
{
    const int reply = fcntl(fd, F_DUPFD, STDERR_FILENO + 1);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    signal(SIGALRM, SIG_DFL);
    alarm(PROBE_SECONDS);
    ask(&fabric);
    _exit(write(reply, &fabric, sizeof fabric) != sizeof fabric);
}

struct fabric fabric_probe(void)
{
    struct fabric fabric = fabric_glance();
    if (!fabric.verbs)
        return fabric;
    int ends[2];
    fabric.unanswered = pipe2(ends, O_CLOEXEC) != 0;
    if (fabric.unanswered)
        return fabric;
    const pid_t child = fork();
    if (child == 0)
        answer(fabric, ends[1]);
    close(ends[1]);
    if (TEMP_FAILURE_RETRY(read(ends[0], &fabric, sizeof fabric)) != sizeof fabric)
        fabric.unanswered = true;
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return fabric;
}
