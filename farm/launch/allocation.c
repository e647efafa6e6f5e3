#include "launch/allocation.h"

#include <stdlib.h>

#include "launch/variables.h"

static const char SLURM_INTERACTIVE_STEP[] = "4294967290";

struct reading {
    const struct surroundings *surroundings;
    unsigned threads;
    struct allocation allocation;
};

static const char *text_in(const struct reading *reading, const char *name)
{
    return variables_find(reading->surroundings->environment, name);
}

static bool is_set(const struct reading *reading, const char *name)
{
    return *text_in(reading, name) != '\0';
}

static unsigned number_in(const struct reading *reading, const char *name)
{
    return (unsigned)strtoul(text_in(reading, name), NULL, 10);
}

static unsigned ranks_on(unsigned cpus, unsigned threads)
{
    return cpus > threads ? cpus / threads : 1;
}

/* Every process below `srun --pty` inherits its variables, and so do the jobs that are submitted
 * there and their own steps. The task's input tells them apart: srun feeds a rank through a pipe
 * and a shell through a terminal, and a batch script gets neither. */
static bool is_step_of_ranks(const struct reading *reading)
{
    const struct slurm_task *task = &reading->surroundings->task;
    if (task->is_batch_script ||
        strcmp(text_in(reading, "SLURM_STEP_ID"), SLURM_INTERACTIVE_STEP) == 0)
        return false;
    return !is_set(reading, "SLURM_PTY_PORT") || number_in(reading, "SLURM_PROCID") > 0 ||
           task->input == INPUT_PIPE || (task->input == INPUT_TERMINAL && task->is_this_process);
}

static struct launch find_launch(const struct reading *reading)
{
    /* mpirun's come first: its own daemons may run in a Slurm step. */
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
        {"PMI_SIZE", "PMI_RANK"},
        {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
    };
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        if (number_in(reading, variables[i][0]) > 0)
            return (struct launch){variables[i][0], (int)number_in(reading, variables[i][0]),
                                   (int)number_in(reading, variables[i][1])};
    if (is_set(reading, "PMIX_RANK")) /* PMIx does not publish the size */
        return (struct launch){"PMIX_RANK", 0, (int)number_in(reading, "PMIX_RANK")};
    return (struct launch){NULL, 1, 0};
}

/* Adds up the ranks of a list such as "72(x2),36", at `each` to a rank, and can list them too. */
static unsigned count_per_node(const char *list, unsigned each, struct buffer *ranks)
{
    unsigned total = 0;
    for (char *end; *list; list = end + (*end == ',')) {
        const unsigned count = ranks_on((unsigned)strtoul(list, &end, 10), each);
        if (end == list)
            break;
        const unsigned nodes =
            strncmp(end, "(x", 2) == 0 ? (unsigned)strtoul(end + 2, &end, 10) : 1;
        end += *end == ')';
        if (ranks)
            buffer_printf(ranks, nodes > 1 ? "%s%u(x%u)" : "%s%u", total ? "," : "", count, nodes);
        total += count * nodes;
    }
    return total;
}

static void read_slurm(struct reading *reading)
{
    struct allocation *allocation = &reading->allocation;
    const char *cpus = text_in(reading, "SLURM_JOB_CPUS_PER_NODE");
    const unsigned cpus_here = number_in(reading, "SLURM_CPUS_ON_NODE"); /* 0 on a login node */
    const unsigned placed = count_per_node(text_in(reading, "SLURM_TASKS_PER_NODE"), 1, NULL);
    unsigned tasks = number_in(reading, "SLURM_NTASKS");
    /* A job without --ntasks inherits that variable from the job in which it was submitted. */
    if (placed > 0 && placed != tasks && *cpus)
        tasks = 0;

    const bool one_node = *cpus ? !strpbrk(cpus, ",x") : tasks <= 1;
    allocation->local = cpus_here > 0 ? one_node || tasks == 1 : !*cpus && one_node;
    if (tasks > 1) {
        allocation->ranks = tasks;
    } else if (*cpus && (tasks == 0 || cpus_here == 0)) {
        allocation->ranks = count_per_node(cpus, reading->threads, &allocation->ranks_per_node);
    } else if (cpus_here > 0 && cpus_here < reading->surroundings->cpus) {
        /* Not every cluster confines a job to its share of a node. */
        allocation->ranks = ranks_on(cpus_here, reading->threads);
    }
}

static struct bytes take_word(const char **text)
{
    *text += strspn(*text, " \t\r\n");
    const struct bytes word = {(const uint8_t *)*text, strcspn(*text, " \t\r\n")};
    *text += word.size;
    return word;
}

static unsigned take_number(const char **text)
{
    return (unsigned)strtoul((const char *)take_word(text).data, NULL, 10);
}

static void add_host(struct allocation *allocation, struct bytes name, unsigned ranks)
{
    const char *listed = buffer_text(&allocation->hosts);
    if (!*listed)
        allocation->ranks = 0;
    else if (!bytes_equal(name, take_word(&listed)))
        allocation->local = false; /* a job's script runs on its first host */
    allocation->ranks += ranks;
    for (unsigned i = 0; i < ranks; i++)
        buffer_printf(&allocation->hosts, "%.*s\n", BYTES_ARGS(name));
}

/* A line for each rank. */
static void read_node_file(struct reading *reading)
{
    const char *text = reading->surroundings->node_file;
    for (struct bytes name; (name = take_word(&text)).size > 0;)
        add_host(&reading->allocation, name, 1);
}

static void read_pbs(struct reading *reading)
{
    reading->allocation.ranks = 1;
    read_node_file(reading);
    if (reading->allocation.ranks == 1) /* select=1:ncpus=8 is one line too */
        reading->allocation.ranks = ranks_on(number_in(reading, "NCPUS"), reading->threads);
}

/* A slot is a CPU, and a line is a host, its slots, a queue and a binding. */
static void read_grid_engine(struct reading *reading)
{
    reading->allocation.ranks = ranks_on(number_in(reading, "NSLOTS"), reading->threads);
    const char *text = reading->surroundings->node_file;
    for (struct bytes name; (name = take_word(&text)).size > 0; text += strcspn(text, "\n"))
        add_host(&reading->allocation, name, ranks_on(take_number(&text), reading->threads));
}

/* A slot is a task, whatever cores its affinity gives it. */
static void read_lsf(struct reading *reading)
{
    reading->allocation.ranks = ranks_on(number_in(reading, "LSB_DJOB_NUMPROC"), 1);
    read_node_file(reading);
    const char *text = reading->allocation.hosts.size ? "" : text_in(reading, "LSB_MCPU_HOSTS");
    for (struct bytes name; (name = take_word(&text)).size > 0;)
        add_host(&reading->allocation, name, take_number(&text));
}

static void read_scheduler(struct reading *reading)
{
    static const struct {
        const char *variable;
        void (*read)(struct reading *reading);
    } signs[] = {
        {"SLURM_JOB_CPUS_PER_NODE", read_slurm},
        {"SLURM_NTASKS", read_slurm},
        {"SLURM_CPUS_ON_NODE", read_slurm},
        {"NSLOTS", read_grid_engine},
        {"LSB_DJOB_NUMPROC", read_lsf},
        {"LSB_MCPU_HOSTS", read_lsf},
        {"PBS_NODEFILE", read_pbs},
    };
    for (size_t i = 0; !reading->allocation.in_job && i < sizeof signs / sizeof *signs; i++)
        if ((reading->allocation.in_job = is_set(reading, signs[i].variable)))
            signs[i].read(reading);
}

struct allocation allocation_read(const struct surroundings *surroundings, unsigned threads)
{
    struct reading reading = {
        surroundings, threads, {.ranks = ranks_on(surroundings->cpus, threads), .local = true}};
    struct allocation *allocation = &reading.allocation;
    allocation->launch = find_launch(&reading);
    read_scheduler(&reading);
    if (!is_set(&reading, "SLURM_STEP_NUM_TASKS") || is_set(&reading, "OMPI_COMM_WORLD_SIZE") ||
        is_set(&reading, "MPI_LOCALNRANKS"))
        return *allocation;
    const bool ranks = is_step_of_ranks(&reading);
    allocation->idle_step = !ranks || allocation->launch.size == 1;
    if (allocation->idle_step)
        allocation->launch = (struct launch){NULL, 1, 0};
    allocation->lone_task = allocation->idle_step && ranks;
    if (allocation->lone_task) {
        allocation->ranks = 1;
        allocation->local = true;
    }
    return *allocation;
}

void allocation_free(struct allocation *allocation)
{
    buffer_free(&allocation->hosts);
    buffer_free(&allocation->ranks_per_node);
}
