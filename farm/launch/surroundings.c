#include "launch/surroundings.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

unsigned surroundings_cpus(void)
{
    cpu_set_t set;
    unsigned long cpus = sched_getaffinity(0, sizeof set, &set) == 0
                             ? (unsigned long)CPU_COUNT(&set)
                             : (unsigned long)sysconf(_SC_NPROCESSORS_ONLN);
    struct buffer limit = {0};
    struct error error;
    if (file_read("/sys/fs/cgroup/cpu.max", &limit, &error)) {
        char *end;
        const unsigned long quota = strtoul(buffer_text(&limit), &end, 10);
        const unsigned long period = strtoul(end, NULL, 10);
        if (quota > 0 && period > 0 && (quota + period - 1) / period < cpus)
            cpus = (quota + period - 1) / period;
    }
    buffer_free(&limit);
    return (unsigned)cpus;
}

pid_t surroundings_parent_of(pid_t process)
{
    char path[32];
    struct buffer text = {0};
    struct error error;
    snprintf(path, sizeof path, "/proc/%d/status", process);
    file_read(path, &text, &error);
    const char *line = strstr(buffer_text(&text), "\nPPid:");
    const pid_t parent = line ? (pid_t)strtol(strchr(line, ':') + 1, NULL, 10) : 0;
    buffer_free(&text);
    return parent;
}

/* The daemon above a task calls itself "slurmstepd: [17.batch]". A site may hide it. */
static bool is_batch_script(pid_t task)
{
    char path[32];
    struct buffer title = {0};
    struct error ignored;
    snprintf(path, sizeof path, "/proc/%d/cmdline", surroundings_parent_of(task));
    file_read(path, &title, &ignored);
    const bool batch = strstr(buffer_text(&title), ".batch]") != NULL;
    buffer_free(&title);
    return batch;
}

static enum task_input input_of(pid_t process)
{
    char link[48];
    char target[16] = "";
    snprintf(link, sizeof link, "/proc/%d/fd/0", process);
    if (readlink(link, target, sizeof target - 1) < 0)
        return INPUT_OTHER;
    if (strncmp(target, "/dev/pts/", strlen("/dev/pts/")) == 0)
        return INPUT_TERMINAL;
    return strncmp(target, "pipe:", strlen("pipe:")) == 0 ? INPUT_PIPE : INPUT_OTHER;
}

static struct slurm_task find_task(bool interactive)
{
    const char *text = getenv("SLURM_TASK_PID");
    if (!text)
        return (struct slurm_task){0};
    const pid_t task = (pid_t)strtol(text, NULL, 10);
    return (struct slurm_task){input_of(task), task == getpid() && !interactive,
                               is_batch_script(task)};
}

struct allocation surroundings_allocation(unsigned threads, bool interactive)
{
    static const char *const files[] = {"PE_HOSTFILE", "LSB_DJOB_HOSTFILE", "PBS_NODEFILE"};
    struct buffer nodes = {0};
    struct error ignored;
    for (size_t i = 0; nodes.size == 0 && i < sizeof files / sizeof *files; i++) {
        const char *path = getenv(files[i]);
        if (path)
            file_read(path, &nodes, &ignored);
    }
    const struct surroundings surroundings = {(const char *const *)environ, buffer_text(&nodes),
                                              surroundings_cpus(), find_task(interactive)};
    const struct allocation allocation = allocation_read(&surroundings, threads);
    buffer_free(&nodes);
    return allocation;
}

struct launch surroundings_launch(void)
{
    struct allocation allocation = surroundings_allocation(1, false);
    allocation_free(&allocation);
    return allocation.launch;
}

struct allocation surroundings_enter(unsigned threads)
{
    static const char *const variables[] = {"SLURM_STEP_NUM_TASKS",
                                            "SLURM_STEP_ID",
                                            "SLURM_STEPID",
                                            "SLURM_MPI_TYPE",
                                            "PMI_FD",
                                            "PMI_RANK",
                                            "PMI_SIZE",
                                            "PMIX_RANK",
                                            "PMIX_NAMESPACE"};
    const struct allocation allocation = surroundings_allocation(threads, false);
    for (size_t i = 0; allocation.idle_step && i < sizeof variables / sizeof *variables; i++)
        unsetenv(variables[i]);
    return allocation;
}
