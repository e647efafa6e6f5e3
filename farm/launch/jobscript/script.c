#include <ctype.h>
#include <inttypes.h>

#include "base/shell.h"
#include "launch/jobscript/batch_job.h"
#include "launch/jobscript/batch_system.h"
#include "launch/variables.h"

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

/* PBS would carry a line that ends with a backslash on into the next. */
static bool check_directive(const char *text, struct error *error)
{
    for (const char *c = text; *c; c++)
        if ((iscntrl((unsigned char)*c) && *c != '\t') || strcmp(c, "\\") == 0)
            return error_set(error, "--directive takes one line of text, with no control character "
                                    "and no backslash at its end; repeat it for further lines");
    return *text || error_set(error, "--directive is empty");
}

static bool check_values(const struct batch_job *job, struct error *error)
{
    for (size_t i = 0; i < job->directives.count; i++)
        if (!check_directive(job->directives.items[i], error))
            return false;
    for (size_t i = 0; i < job->modules.count; i++)
        if (!check_name("module", job->modules.items[i], error))
            return false;
    return check_name("queue", job->queue, error) && check_name("account", job->account, error) &&
           check_name("pe", job->environment, error) && check_name("mpi", job->pmi, error);
}

static void write_words(struct buffer *script, struct job_words words, size_t first)
{
    for (size_t i = first; i < words.count; i++) {
        buffer_add_byte(script, ' ');
        shell_put_word(script, bytes_of(words.items[i]));
    }
}

static void write_head(const struct batch_job *job, struct buffer *script)
{
    const struct batch_system *system = job->system;
    /* `module` is a function that a login shell defines. */
    buffer_add_text(script, job->modules.count > 0 ? "#!/bin/bash -l\n" : "#!/bin/bash\n");
    system->write_directives(job, script);
    for (size_t i = 0; i < job->directives.count; i++) {
        const char *text = job->directives.items[i];
        const bool whole = strncmp(text, system->prefix, strlen(system->prefix)) == 0;
        buffer_printf(script, "%s%s\n", whole ? "" : system->prefix, text);
    }
    buffer_add_byte(script, '\n');
    if (system->write_prologue)
        system->write_prologue(job, script);
    for (size_t i = 0; i < job->modules.count; i++)
        buffer_printf(script, "module load %s || exit 2\n", job->modules.items[i]);
}

static void write_srun(const struct batch_job *job, struct buffer *script)
{
    buffer_add_text(script, "srun");
    if (job->pmi)
        buffer_printf(script, " --mpi=%s", job->pmi);
    buffer_add_text(script, " --kill-on-bad-exit");
    if (job->threads > 1) /* Slurm 22.05's srun does not inherit it */
        buffer_add_text(script, " --cpus-per-task=\"$SLURM_CPUS_PER_TASK\"");
}

/* As launch/mpiexec.c does it. */
static void write_open_mpi_setup(const struct batch_system *system, struct buffer *script)
{
    buffer_printf(script,
                  "# Open MPI has to be told each host's ranks, and which variables to pass on.\n"
                  "slots=$(mktemp) && trap 'rm -f \"$slots\"%s%s' EXIT\n"
                  "awk '!n[$1]++ { host[++k] = $1 }\n"
                  "    END { for (i = 1; i <= k; i++) print host[i], \"slots=\" n[host[i]] }' "
                  "%s >\"$slots\"\n",
                  system->removes_host_file ? " " : "",
                  system->removes_host_file ? system->host_file : "", system->host_file);
    buffer_add_text(script, "of_a_host='" VARIABLES_OF_A_HOST "'\n"
                            "passed=$(compgen -e | grep -Ev \"$of_a_host\" | paste -sd';')\n"
                            "export " VARIABLES_TO_PASS "=$passed${" VARIABLES_TO_PASS
                            ":+;$" VARIABLES_TO_PASS "}\n");
}

static void write_mpiexec(const struct batch_job *job, struct buffer *script)
{
    const struct batch_system *system = job->system;
    shell_put_word(script, bytes_of(job->mpiexec));
    if (system->ranks)
        buffer_printf(script, " -n %s", system->ranks);
    else
        buffer_printf(script, " -n %" PRIu64, job->ranks);
    /* A vendor's own launcher asks the scheduler, and has other options. */
    if (system->host_file && job->launcher != LAUNCH_OTHER_MPIEXEC)
        buffer_printf(script, " -machinefile %s",
                      job->launcher == LAUNCH_OPEN_MPI ? "\"$slots\"" : system->host_file);
    /* Open MPI would give a rank one core, and on a shared host the same one as other jobs. */
    if (job->launcher == LAUNCH_OPEN_MPI)
        buffer_add_text(script, " --bind-to none");
}

static void write_farm_command(const struct batch_job *job, struct buffer *script)
{
    shell_put_word(script, bytes_of(job->rankfarm));
    buffer_printf(script, " %s", job->command.items[0]);
    if (!job->has_walltime && (!job->system->warns || job->seconds < SHORT_JOB_SECONDS))
        buffer_printf(script, " --walltime %" PRIu64 "s", job->seconds - batch_job_margin(job));
    if (!job->has_threads)
        buffer_printf(script, " --threads %" PRIu64, job->threads);
    if (job->array && !job->has_join)
        buffer_add_text(script, " --join");
    write_words(script, job->command, 1);
}

/* Leaves the run's status in $?. */
static void write_farm(const struct batch_job *job, struct buffer *script)
{
    if (job->launcher == LAUNCH_OPEN_MPI && job->system->host_file)
        write_open_mpi_setup(job->system, script);
    buffer_printf(script,
                  "# The farm stops %" PRIu64 " s before the time limit, with status 75.%s\n"
                  "started=$(date +%%s)\n",
                  batch_job_margin(job), job->requeue ? "" : " Submit again to resume.");
    (job->launcher == LAUNCH_SRUN ? write_srun : write_mpiexec)(job, script);
    buffer_add_text(script, " \\\n    ");
    write_farm_command(job, script);
    buffer_add_text(script,
                    " &\n"
                    "farm=$!\n"
                    "# Pass signals on. One cuts the wait short, so wait again.\n"
                    "trap 'kill -USR1 $farm' USR1\n"
                    "trap 'kill -USR1 $farm 2>/dev/null; wait; exit 75' TERM\n"
                    "while kill -0 $farm 2>/dev/null; do wait $farm; done\n"
                    "wait $farm\n"
                    "# A launcher can fail a run that ended well, so the run directory decides.\n");
    shell_put_word(script, bytes_of(job->rankfarm));
    buffer_add_text(script, " outcome \"$started\" $?");
    if (job->max_failures)
        buffer_printf(script, " --max-failures %" PRIu64, job->max_failures);
    buffer_add_text(script, " --");
    write_words(script, job->watched, 0);
    buffer_add_byte(script, '\n');
}

static void write_rscript(const struct batch_job *job, struct buffer *script)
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
    buffer_add_text(script, job->requeue ? "started=$(date +%s)\n" : "exec ");
    shell_put_word(script, bytes_of(job->rscript));
    write_words(script, job->command, 0);
    buffer_add_byte(script, '\n');
}

static void write_requeue(const struct batch_job *job, struct buffer *script)
{
    const struct batch_system *system = job->system;
    buffer_add_text(script, "status=$?\n\n"
                            "# 75 means unfinished. Go on only if this round made progress.\n"
                            "if ((status == 75)) && ");
    shell_put_word(script, bytes_of(job->rankfarm));
    buffer_add_text(script, " progressed \"$started\" --");
    write_words(script, job->watched, 0);
    buffer_printf(script, "; then\n    %s\nfi\nexit $status\n",
                  job->array && system->requeue_element ? system->requeue_element
                                                        : system->requeue);
}

bool batch_job_write(const struct batch_job *job, struct buffer *script, struct error *error)
{
    if (!check_values(job, error))
        return false;
    write_head(job, script);
    (job->rscript ? write_rscript : write_farm)(job, script);
    if (job->requeue)
        write_requeue(job, script);
    return !script->failed || error_memory(error);
}
