/* The Slurm rows hold what Slurm 22.05 set in each situation, with more nodes written in as
 * sbatch(1) describes. The others follow the manuals of PBS, Grid Engine and LSF. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "launch/allocation.h"

#define JOB(cpus, tasks) "SLURM_JOB_CPUS_PER_NODE=" cpus " SLURM_TASKS_PER_NODE=" tasks " "
#define FOUR JOB("4", "4") "SLURM_NTASKS=4 SLURM_CPUS_ON_NODE=4 "
#define STEP(tasks) "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=" tasks " "
#define PTY "SLURM_PTY_PORT=4000 "
#define INTERACTIVE "SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=1 " PTY

/* The host has 64 CPUs. */
/* clang-format off */
static const struct row {
    const char *situation;
    const char *environment;
    const char *expected;
    const char *node_file;
    unsigned threads;
    enum task_input input;
    bool is_task;
    bool is_batch;
} rows[] = {
    {"a laptop", "", "64 here"},
    {"a laptop, with threads", "", "12 here", .threads = 5},
    {"more threads than CPUs", "", "1 here", .threads = 100},
    {"mpirun", "OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=2", "rank 2 of 3"},
    {"Hydra", "PMI_SIZE=3 PMI_RANK=1 MPI_LOCALNRANKS=3", "rank 1 of 3"},
    {"PMIx alone", "PMIX_RANK=1", "rank 1 of 0"},

    {"srun -n 4", FOUR STEP("4"), "rank 0 of 4", .input = INPUT_PIPE, .is_task = true},
    {"srun -n 4 --input=none", FOUR STEP("4"), "rank 0 of 4", .is_task = true},
    {"srun -n 1 -c 8", JOB("8", "1") "SLURM_NTASKS=1 SLURM_CPUS_ON_NODE=8 " STEP("1"),
     "1 here, idle step", .input = INPUT_PIPE},
    {"srun -n 4 --pty rankfarm", FOUR STEP("4") PTY, "rank 0 of 4", .input = INPUT_TERMINAL,
     .is_task = true},
    {"its other tasks", FOUR STEP("4") PTY "SLURM_PROCID=3", "rank 3 of 4", .is_task = true},
    {"srun -n 4 --pty bash", FOUR STEP("4") PTY, "4 here, idle step", .input = INPUT_TERMINAL},
    {"that with --mpi=pmi2", FOUR STEP("4") PTY "PMI_SIZE=4 PMI_RANK=0", "4 here, idle step",
     .input = INPUT_TERMINAL},
    {"that on two nodes", JOB("2(x2)", "2(x2)") "SLURM_NTASKS=4 SLURM_CPUS_ON_NODE=2 " STEP("4") PTY,
     "4 spread, idle step", .input = INPUT_TERMINAL},
    {"srun -n 1 --pty bash in a larger job",
     JOB("8(x2)", "1") "SLURM_NTASKS=1 SLURM_CPUS_ON_NODE=8 " STEP("1") PTY, "8 here, idle step",
     .input = INPUT_TERMINAL},
    {"mpirun in that shell", FOUR STEP("4") PTY "OMPI_COMM_WORLD_SIZE=2", "rank 0 of 2",
     .input = INPUT_TERMINAL},
    {"Hydra in that shell", FOUR STEP("4") PTY "PMI_SIZE=2 MPI_LOCALNRANKS=2", "rank 0 of 2",
     .input = INPUT_TERMINAL},
    {"srun in that shell, through a script", FOUR STEP("4") PTY, "rank 0 of 4", .input = INPUT_PIPE},
    {"sbatch -n 6 from that shell, with exec",
     JOB("4,2", "4,2") "SLURM_NTASKS=6 SLURM_CPUS_ON_NODE=4 " STEP("4") PTY, "6 spread, idle step",
     .is_task = true},
    {"sbatch -N 2 from that shell",
     JOB("8(x2)", "8(x2)") "SLURM_NTASKS=4 SLURM_CPUS_ON_NODE=8 " STEP("4") PTY,
     "16 spread as 8(x2), idle step"},
    {"sbatch -n 4 from a task of srun", FOUR STEP("2"), "4 here, idle step", .is_batch = true},

    {"sbatch -n 4", FOUR, "4 here"},
    {"sbatch -n 4 -c 2", JOB("8", "4") "SLURM_NTASKS=4 SLURM_CPUS_ON_NODE=8", "4 here", .threads = 2},
    {"sbatch -n 1 -c 8", JOB("8", "1") "SLURM_NTASKS=1 SLURM_CPUS_ON_NODE=8", "4 here", .threads = 2},
    {"sbatch -N 3", JOB("72(x2),36", "72(x2),36") "SLURM_CPUS_ON_NODE=72", "180 spread as 72(x2),36"},
    {"that with threads", JOB("72(x2),36", "72(x2),36") "SLURM_CPUS_ON_NODE=72",
     "22 spread as 9(x2),4", .threads = 8},
    {"salloc -N 2, on the login node", JOB("4(x2)", "4(x2)"), "8 spread as 4(x2)"},
    {"salloc -n 3, there", JOB("3", "3") "SLURM_NTASKS=3", "3 spread"},
    {"salloc -n 1 -c 6, there", JOB("6", "1") "SLURM_NTASKS=1", "6 spread as 6"},
    {"salloc -n 6, in its interactive step",
     JOB("4,2", "4,2") "SLURM_NTASKS=6 SLURM_CPUS_ON_NODE=4 " INTERACTIVE, "6 spread, idle step",
     .input = INPUT_TERMINAL},
    {"salloc -N 2, in its interactive step", JOB("4(x2)", "4(x2)") "SLURM_CPUS_ON_NODE=4 " INTERACTIVE,
     "8 spread as 4(x2), idle step", .input = INPUT_TERMINAL, .is_task = true},

    {"PBS, one slot", "PBS_NODEFILE=f NCPUS=1", "1 here", "a\n"},
    {"Torque, one slot", "PBS_NODEFILE=f", "1 here", "a\n"},
    {"PBS, select=1:ncpus=8", "PBS_NODEFILE=f NCPUS=8", "4 here", "a\n", .threads = 2},
    {"PBS, one host", "PBS_NODEFILE=f NCPUS=2", "3 here", "a\na\na", .threads = 2},
    {"PBS, two hosts", "PBS_NODEFILE=f NCPUS=1", "3 spread on a ab a", "a\nab\na\n"},
    {"PBS, with no file to read", "PBS_NODEFILE=f", "1 here"},
    {"Grid Engine, one slot", "NSLOTS=1", "1 here"},
    {"Grid Engine, -pe smp 4", "NSLOTS=4", "4 here", "a 4 all.q@a UNDEFINED\n"},
    {"Grid Engine, two hosts", "NSLOTS=7", "3 spread on a a b", "a 4 q@a <NULL>\nb 3 q@b 0,1\n",
     .threads = 2},
    {"LSF, one slot", "LSB_DJOB_NUMPROC=1", "1 here", "a\n"},
    {"LSF, two hosts", "LSB_DJOB_NUMPROC=3", "3 spread on a b b", "a\nb\nb\n", .threads = 2},
    {"LSF, with no file", "LSB_MCPU_HOSTS=a~2~b~1~", "3 spread on a a b"},
};
/* clang-format on */

static void describe(struct allocation *allocation, struct buffer *text)
{
    if (allocation->launch.variable) {
        buffer_printf(text, "rank %d of %d", allocation->launch.rank, allocation->launch.size);
    } else if (allocation->local) {
        buffer_printf(text, "%u here", allocation->ranks);
    } else {
        buffer_printf(text, "%u spread%s%s%s", allocation->ranks,
                      allocation->ranks_per_node.size ? " as " : "",
                      buffer_text(&allocation->ranks_per_node),
                      allocation->hosts.size ? " on " : "");
        for (size_t i = 0; i + 1 < allocation->hosts.size; i++)
            buffer_add_byte(text,
                            allocation->hosts.data[i] == '\n' ? ' ' : allocation->hosts.data[i]);
    }
    if (allocation->idle_step)
        buffer_add_text(text, ", idle step");
}

static void each_situation_is_read_rightly(void **state)
{
    (void)state;
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        const char *environment[16] = {NULL};
        char *words = strdup(row->environment);
        size_t count = 0;
        for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
            environment[count++] = word;
            for (char *tilde; (tilde = strchr(word, '~'));)
                *tilde = ' ';
        }
        const struct surroundings surroundings = {environment,
                                                  row->node_file ? row->node_file : "",
                                                  64,
                                                  {row->input, row->is_task, row->is_batch}};
        struct allocation allocation =
            allocation_read(&surroundings, row->threads ? row->threads : 1);
        struct buffer text = {0};
        describe(&allocation, &text);
        if (strcmp(buffer_text(&text), row->expected) != 0)
            fail_msg("%s: %s, not %s", row->situation, buffer_text(&text), row->expected);
        buffer_free(&text);
        allocation_free(&allocation);
        free(words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_situation_is_read_rightly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
