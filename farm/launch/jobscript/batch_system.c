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
    buffer_add_text(script, "#SBATCH --output=rankfarm-%j.out\n");
    if (!job->rscript) /* R would answer the signal by quitting */
        buffer_printf(script, "#SBATCH --signal=B:USR1@%" PRIu64 "\n", batch_job_margin(job));
    if (job->requeue)
        buffer_add_text(script, "#SBATCH --requeue\n#SBATCH --open-mode=append\n");
    if (job->unrepeatable)
        buffer_add_text(script, "#SBATCH --no-requeue\n");
    buffer_add_text(script, "\n");
}

static void place_slurm(const struct batch_job *job, struct buffer *script)
{
    (void)job;
    buffer_add_text(script, " -n \"$SLURM_NTASKS\"");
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
    buffer_add_text(script, "\ncd \"$PBS_O_WORKDIR\" || exit 2\n");
}

static void place_pbs(const struct batch_job *job, struct buffer *script)
{
    buffer_printf(script, " -n %" PRIu64 " -machinefile \"$PBS_NODEFILE\"", job->ranks);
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
    buffer_add_text(script, "\n");
    if (job->threads > 1 && !job->rscript)
        buffer_printf(script,
                      "# One rank for every %" PRIu64 " slots of a host.\n"
                      "awk '{ for (n = $2; n >= %" PRIu64 "; n -= %" PRIu64 ") print $1 }' "
                      "\"$PE_HOSTFILE\" >\"$TMPDIR/ranks\"\n",
                      job->threads, job->threads, job->threads);
}

static void place_sge(const struct batch_job *job, struct buffer *script)
{
    buffer_add_text(script,
                    job->threads > 1
                        ? " -n \"$(wc -l <\"$TMPDIR/ranks\")\" -machinefile \"$TMPDIR/ranks\""
                        : " -n \"$NSLOTS\"");
}

static void write_lsf(const struct batch_job *job, struct buffer *script)
{
    const uint64_t minutes = divide_up(job->seconds, 60);
    buffer_printf(script,
                  "#BSUB -J rankfarm\n#BSUB -n %" PRIu64 "\n#BSUB -W %" PRIu64 ":%02" PRIu64 "\n",
                  job->ranks, minutes / 60, minutes % 60);
    if (job->threads > 1)
        buffer_printf(script, "#BSUB -R \"affinity[core(%" PRIu64 ")]\"\n", job->threads);
    if (job->memory)
        buffer_printf(script, "#BSUB -R \"rusage[mem=%" PRIu64 "MB/task]\"\n",
                      mebibytes(job->memory));
    write_if_given(script, "#BSUB -q ", job->queue);
    write_if_given(script, "#BSUB -P ", job->account);
    buffer_add_text(script, "#BSUB -o rankfarm-%J.out\n");
    if (job->requeue)
        buffer_add_text(script, "#BSUB -Q 99\n");
    if (job->unrepeatable)
        buffer_add_text(script, "#BSUB -rn\n");
    buffer_add_text(script, "\n");
}

static void place_lsf(const struct batch_job *job, struct buffer *script)
{
    buffer_printf(script, " -n %" PRIu64 " -machinefile \"$LSB_DJOB_HOSTFILE\"", job->ranks);
}

const struct batch_system batch_system_slurm = {
    .name = "slurm",
    .write_head = write_slurm,
    .write_placement = place_slurm,
    .warns = true,
    .requeue = "scontrol requeue \"$SLURM_JOB_ID\"",
    .submit = {"sbatch", "--parsable"},
    .id_after = "",
};

static const struct batch_system pbs = {
    .name = "pbs",
    .write_head = write_pbs,
    .write_placement = place_pbs,
    .requeue = "qsub <\"$0\"",
    .submit = {"qsub"},
    .id_after = "",
};

static const struct batch_system sge = {
    .name = "sge",
    .write_head = write_sge,
    .write_placement = place_sge,
    .requeue = "exit 99 # Grid Engine queues the job again",
    .submit = {"qsub", "-terse"},
    .id_after = "",
};

static const struct batch_system lsf = {
    .name = "lsf",
    .write_head = write_lsf,
    .write_placement = place_lsf,
    .requeue = "exit 99 # LSF queues the job again, as -Q asks",
    .submit = {"bsub"},
    .id_after = "Job <",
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
