#include "launch/allocation.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

unsigned allocation_ranks(void)
{
    static const char *const variables[] = {"SLURM_NTASKS", "NSLOTS", "LSB_DJOB_NUMPROC"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *count = getenv(variables[i]);
        if (count)
            return (unsigned)strtoul(count, NULL, 10);
    }
    const char *path = getenv("PBS_NODEFILE");
    struct buffer nodes = {0};
    struct error error;
    unsigned lines = 0;
    if (path && file_read(path, &nodes, &error))
        for (size_t i = 0; i < nodes.size; i++)
            lines += nodes.data[i] == '\n';
    buffer_free(&nodes);
    return lines;
}

unsigned allocation_cpus(void)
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
