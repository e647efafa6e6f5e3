#include "launch/jobscript/batch_system.h"

#include <inttypes.h>

static uint64_t divide_up(uint64_t amount, uint64_t parts)
{
    return amount / parts + (amount % parts != 0);
}

static uint64_t mebibytes(uint64_t bytes)
{
    return divide_up(bytes, UINT64_C(1) << 20);
}

static void write_clock(struct buffer *script, const char *directive, uint64_t seconds)
{
    buffer_printf(script, "%s%02" PRIu64 ":%02" PRIu64 ":%02" PRIu64 "\n", directive,
                  seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void write_if_given(struct buffer *script, const char *directive, const char *value)
{
    if (value)
        buffer_printf(script, "%s%s\n", directive, value);
}

static void write_range(struct buffer *script, const char *directive, uint64_t count)
{
    if (count > 0)
        buffer_printf(script, "%s1-%" PRIu64 "\n", directive, count);
}

static void write_slurm(const struct batch_job *job, struct buffer *script)
{
    buffer_printf(script,
                  "#SBATCH --job-name=rankfarm\n"
                  "#SBATCH --ntasks=%" PRIu64 "\n"
                  "#SBATCH --cpus-per-task=%" PRIu64 "\n",
                  job->ranks, job->threads);
    write_clock(script, "#SBATCH --time=", job->seconds);
    if (job->memory)
        buffer_printf(script, "#SBATCH --mem-per-cpu=%" PRIu64 "M\n",
                      divide_up(mebibytes(job->memory), job->threads));
    write_if_given(script, "#SBATCH --partition=", job->queue);
    write_if_given(script, "#SBATCH --account=", job->account);
    write_range(script, "#SBATCH --array=", job->array);
    buffer_printf(script, "#SBATCH --output=rankfarm-%s.out\n", job->array ? "%A_%a" : "%j");
    if (!job->rscript) /* R would answer the signal by quitting */
        buffer_printf(script, "#SBATCH --signal=B:USR1@%" PRIu64 "\n", batch_job_margin(job));
    if (job->requeue)
        buffer_add_text(script, "#SBATCH --requeue\n#SBATCH --open-mode=append\n");
    if (job->unrepeatable)
        buffer_add_text(script, "#SBATCH --no-requeue\n");
}

/* As launch/mpiexec.c does it, which is enough for an R script. */
static void begin_slurm(const struct batch_job *job, struct buffer *script)
{
    if (!job->rscript)
        buffer_add_text(script, "# Had this job been submitted from another, srun would obey the "
                                "other's binding and memory.\n"
                                "[[ ! $SLURM_CPU_BIND_TYPE ]] || unset SLURM_CPU_BIND\n"
                                "[[ ! $SLURM_MEM_PER_CPU || ! $SLURM_MEM_PER_NODE ]] || unset "
                                "SLURM_MEM_PER_{CPU,NODE}\n");
}

static void write_pbs(const struct batch_job *job, struct buffer *script)
{
    buffer_printf(script,
                  "#PBS -N rankfarm\n#PBS -l select=%" PRIu64 ":ncpus=%" PRIu64 ":mpiprocs=1",
                  job->ranks, job->threads);
    if (job->memory)
        buffer_printf(script, ":mem=%" PRIu64 "mb", mebibytes(job->memory));
    write_clock(script, "\n#PBS -l walltime=", job->seconds);
    write_if_given(script, "#PBS -q ", job->queue);
    write_if_given(script, "#PBS -A ", job->account);
    buffer_add_text(script, "#PBS -j oe\n");
    if (job->unrepeatable)
        buffer_add_text(script, "#PBS -r n\n");
    if (job->array > 1) { /* PBS refuses an array of one job, and one that may not be run again */
        write_range(script, "#PBS -J ", job->array);
        buffer_add_text(script, "#PBS -r y\n");
    }
}

static void begin_pbs(const struct batch_job *job, struct buffer *script)
{
    (void)job;
    buffer_add_text(script, "cd \"$PBS_O_WORKDIR\" || exit 2\n");
}

static void write_sge(const struct batch_job *job, struct buffer *script)
{
    buffer_printf(script,
                  "#$ -N rankfarm\n#$ -S /bin/bash\n#$ -cwd\n#$ -j y\n#$ -pe %s %" PRIu64 "\n",
                  job->environment, job->ranks * job->threads);
    write_clock(script, "#$ -l h_rt=", job->seconds);
    if (job->memory)
        buffer_printf(script, "#$ -l h_vmem=%" PRIu64 "M\n",
                      divide_up(mebibytes(job->memory), job->threads));
    write_if_given(script, "#$ -q ", job->queue);
    write_if_given(script, "#$ -A ", job->account);
    if (job->unrepeatable)
        buffer_add_text(script, "#$ -r n\n");
    write_range(script, "#$ -t ", job->array);
}

static void begin_sge(const struct batch_job *job, struct buffer *script)
{
    if (job->modules.count > 0)
        buffer_add_text(
            script, "# Grid Engine passes over the first line, and module needs a login shell.\n"
                    "command -v module >/dev/null || shopt -q login_shell || "
                    "exec /bin/bash -l \"$0\"\n");
    if (!job->rscript)
        buffer_printf(script,
                      "# A line for each rank, from the slots of each host.\n"
                      "ranks=$(mktemp) && trap 'rm -f \"$ranks\"' EXIT\n"
                      "awk '{ for (n = $2; n >= %" PRIu64 "; n -= %" PRIu64 ") print $1 }' "
                      "\"$PE_HOSTFILE\" >\"$ranks\"\n",
                      job->threads, job->threads);
}

static void write_lsf(const struct batch_job *job, struct buffer *script)
{
    const uint64_t minutes = divide_up(job->seconds, 60);
    if (job->array)
        buffer_printf(script, "#BSUB -J \"rankfarm[1-%" PRIu64 "]\"\n", job->array);
    else
        buffer_add_text(script, "#BSUB -J rankfarm\n");
    buffer_printf(script, "#BSUB -n %" PRIu64 "\n#BSUB -W %" PRIu64 ":%02" PRIu64 "\n", job->ranks,
                  minutes / 60, minutes % 60);
    if (job->threads > 1)
        buffer_printf(script, "#BSUB -R \"affinity[core(%" PRIu64 ")]\"\n", job->threads);
    if (job->memory)
        buffer_printf(script, "#BSUB -R \"rusage[mem=%" PRIu64 "MB/task]\"\n",
                      mebibytes(job->memory));
    write_if_given(script, "#BSUB -q ", job->queue);
    write_if_given(script, "#BSUB -P ", job->account);
    buffer_printf(script, "#BSUB -o rankfarm-%s.out\n", job->array ? "%J_%I" : "%J");
    if (job->requeue)
        buffer_add_text(script, "#BSUB -Q 99\n");
    if (job->unrepeatable)
        buffer_add_text(script, "#BSUB -rn\n");
}

const struct batch_system batch_system_slurm = {
    .name = "slurm",
    .prefix = "#SBATCH ",
    .write_directives = write_slurm,
    .write_prologue = begin_slurm,
    .ranks = "\"$SLURM_NTASKS\"",
    .warns = true,
    .requeue = "scontrol requeue \"$SLURM_JOB_ID\"",
    /* The last element's own id is also the whole array's. */
    .requeue_element = "scontrol requeue \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"",
    .submit = {"sbatch", "--parsable"},
    .id_after = "",
    .id_until = "; \n",
};

static const struct batch_system pbs = {
    .name = "pbs",
    .prefix = "#PBS ",
    .write_directives = write_pbs,
    .write_prologue = begin_pbs,
    .host_file = "\"$PBS_NODEFILE\"",
    .requeue = "qsub <\"$0\"",
    .requeue_element = "grep -v '^#PBS -J ' \"$0\" | qsub # one job, not another array",
    .submit = {"qsub"},
    .id_after = "",
    .id_until = " \n",
};

static const struct batch_system sge = {
    .name = "sge",
    .prefix = "#$ ",
    .write_directives = write_sge,
    .write_prologue = begin_sge,
    .ranks = "\"$(wc -l <\"$ranks\")\"",
    .host_file = "\"$ranks\"",
    .removes_host_file = true,
    .requeue = "exit 99 # Grid Engine queues the job again",
    .submit = {"qsub", "-terse"},
    .id_after = "",
    .id_until = ". \n", /* an array's is followed by its range */
};

static const struct batch_system lsf = {
    .name = "lsf",
    .prefix = "#BSUB ",
    .write_directives = write_lsf,
    .host_file = "\"$LSB_DJOB_HOSTFILE\"",
    .requeue = "exit 99 # LSF queues the job again, as -Q asks",
    .submit = {"bsub"},
    .id_after = "Job <",
    .id_until = ">\n",
};

const struct batch_system *batch_system_find(const char *name, struct error *error)
{
    static const struct batch_system *const all[] = {&batch_system_slurm, &pbs, &sge, &lsf, NULL};
    for (const struct batch_system *const *each = all; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    error_set(error, "the scheduler is slurm, pbs, sge or lsf, not \"%s\"", name);
    return NULL;
}
