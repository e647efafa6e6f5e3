#include <inttypes.h>

#include "base/shell.h"
#include "launch/jobscript/batch_job.h"
#include "launch/jobscript/batch_system.h"

/* Slurm's warning can come a minute early, which is too coarse for a job shorter than this. */
enum { SHORT_JOB_SECONDS = 600 };

uint64_t batch_job_margin(const struct batch_job *job)
{
    uint64_t margin = job->seconds / 20;
    margin = margin < 30 ? 30 : margin > 300 ? 300 : margin;
    return margin < job->seconds / 4 ? margin : job->seconds / 4;
}

static bool check_name(const char *option, const char *value, struct error *error)
{
    return !value || (shell_is_plain(bytes_of(value)) && *value != '-') ||
           error_set(error,
                     "--%s \"%s\" cannot go into a job script: it may hold letters, digits and "
                     "_-+=.,:/@, and may not start with -",
                     option, value);
}

static bool check_names(const struct batch_job *job, struct error *error)
{
    for (size_t i = 0; i < job->modules.count; i++)
        if (!check_name("module", job->modules.items[i], error))
            return false;
    return check_name("queue", job->queue, error) && check_name("account", job->account, error) &&
           check_name("pe", job->environment, error);
}

static void write_words(struct buffer *script, struct job_words words, size_t first)
{
    for (size_t i = first; i < words.count; i++) {
        buffer_add_byte(script, ' ');
        shell_put_word(script, bytes_of(words.items[i]));
    }
}

static void write_launcher(const struct batch_job *job, struct buffer *script)
{
    if (job->launcher == LAUNCH_SRUN_PMIX || job->launcher == LAUNCH_SRUN_PMI2) {
        buffer_printf(script, "srun --mpi=%s --kill-on-bad-exit",
                      job->launcher == LAUNCH_SRUN_PMIX ? "pmix" : "pmi2");
        if (job->threads > 1) /* Slurm 22.05's srun does not inherit it */
            buffer_add_text(script, " --cpus-per-task=\"$SLURM_CPUS_PER_TASK\"");
        return;
    }
    shell_put_word(script, bytes_of(job->mpiexec));
    job->system->write_placement(job, script);
    /* Open MPI would give a rank one core, and on a shared host the same one as other jobs. */
    if (job->launcher == LAUNCH_OPEN_MPI)
        buffer_add_text(script, " --bind-to none");
}

static void write_farm(const struct batch_job *job, struct buffer *script)
{
    write_launcher(job, script);
    buffer_add_text(script, " \\\n    ");
    shell_put_word(script, bytes_of(job->rankfarm));
    buffer_printf(script, " %s", job->command.items[0]);
    if (!job->has_walltime && (!job->system->warns || job->seconds < SHORT_JOB_SECONDS))
        buffer_printf(script, " --walltime %" PRIu64 "s", job->seconds - batch_job_margin(job));
    if (!job->has_threads)
        buffer_printf(script, " --threads %" PRIu64, job->threads);
    write_words(script, job->command, 1);
}

static void write_r_setup(const struct batch_job *job, struct buffer *script)
{
    if (job->r_library) {
        buffer_add_text(script, "export R_LIBS=");
        shell_put_word(script, bytes_of(job->r_library));
        buffer_add_text(script, "${R_LIBS:+:$R_LIBS}\n");
    }
    buffer_printf(
        script,
        "# Farm calls use the job's ranks. At this moment they stop, and R exits with 75.\n"
        "export RANKFARM_DEADLINE=$(($(date +%%s) - SECONDS + %" PRIu64 "))\n",
        job->seconds - batch_job_margin(job));
}

static void write_command(const struct batch_job *job, struct buffer *script)
{
    if (job->rscript) {
        shell_put_word(script, bytes_of(job->rscript));
        write_words(script, job->command, 0);
    } else {
        write_farm(job, script);
    }
}

static void write_round(const struct batch_job *job, struct buffer *script)
{
    buffer_add_text(script, "started=$(date +%s)\n");
    write_command(job, script);
    if (job->system->warns && !job->rscript)
        buffer_add_text(script, " &\n"
                                "farm=$!\n"
                                "# Pass the warning on. It cuts the wait short, so wait again.\n"
                                "trap 'kill -USR1 $farm' USR1\n"
                                "while kill -0 $farm 2>/dev/null; do wait $farm; done\n"
                                "wait $farm");
    buffer_add_text(script, "\nstatus=$?\n\n"
                            "# 75 means unfinished. Go on only if this round finished a task.\n"
                            "if ((status == 75)) && ");
    shell_put_word(script, bytes_of(job->rankfarm));
    buffer_add_text(script, " progressed \"$started\" --");
    write_words(script, job->watched, 0);
    buffer_printf(script, "; then\n    %s\nfi\nexit $status\n", job->system->requeue);
}

bool batch_job_write(const struct batch_job *job, struct buffer *script, struct error *error)
{
    if (!check_names(job, error))
        return false;
    /* `module` is a function that a login shell defines. */
    buffer_add_text(script, job->modules.count > 0 ? "#!/bin/bash -l\n" : "#!/bin/bash\n");
    job->system->write_head(job, script);
    for (size_t i = 0; i < job->modules.count; i++)
        buffer_printf(script, "module load %s || exit 2\n", job->modules.items[i]);
    if (job->rscript)
        write_r_setup(job, script);
    if (job->requeue) {
        write_round(job, script);
    } else {
        if (!job->rscript)
            buffer_printf(script,
                          "# The farm stops %" PRIu64 " s before the time limit, with status 75. "
                          "Submit again to resume.\n",
                          batch_job_margin(job));
        buffer_add_text(script, "exec ");
        write_command(job, script);
        buffer_add_byte(script, '\n');
    }
    return !script->failed || error_memory(error);
}
