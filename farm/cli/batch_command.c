#include "cli/batch_command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/launcher_args.h"
#include "config.h"
#include "launch/jobscript/batch_system.h"
#include "launch/world.h"

enum { SHORTEST_SECONDS = 4 };

/* The program is PREFIX/lib/rankfarm/rankfarm, and users know it as PREFIX/bin/rankfarm. */
static bool find_installation(struct batch_command *batch, struct error *error)
{
    char *self = batch->rankfarm.text;
    if (!realpath("/proc/self/exe", self))
        return error_system(error, "cannot find this program's own path");
    struct path folder = batch->rankfarm;
    *strrchr(folder.text, '/') = '\0';
    if (realpath(path_join(folder.text, "../R/library").text, batch->r_library.text) &&
        access(path_join(batch->r_library.text, "rankfarm").text, F_OK) == 0)
        batch->job.r_library = batch->r_library.text;
    struct path bin;
    struct path target;
    if (realpath(path_join(folder.text, "../../bin").text, bin.text) &&
        realpath(path_join(bin.text, "rankfarm").text, target.text) &&
        strcmp(target.text, self) == 0)
        batch->rankfarm = path_join(bin.text, "rankfarm");
    batch->job.rankfarm = self;
    return true;
}

static enum job_launcher kind_of_mpiexec(void)
{
    if (world_is_open_mpi())
        return LAUNCH_OPEN_MPI;
    struct path program;
    /* Intel's mpiexec is a script around its Hydra. */
    const bool hydra =
        strstr(world_library().text, "Intel") ||
        (realpath(BUILD_MPIEXEC, program.text) && strstr(basename(program.text), "hydra"));
    return hydra ? LAUNCH_HYDRA : LAUNCH_OTHER_MPIEXEC;
}

/* Cray's MPICH has a PMI of its own, which is the default of its sites. */
static const char *choose_pmi(const char *wanted)
{
    if (wanted)
        return strcmp(wanted, "site") == 0 ? NULL : wanted;
    if (strcasestr(world_library().text, "Cray"))
        return NULL;
    return world_is_open_mpi() ? "pmix" : "pmi2";
}

static bool choose_launcher(struct batch_job *job, const struct options *options,
                            struct error *error)
{
    const bool slurm = job->system == &batch_system_slurm;
    /* Intel MPI joins srun's ranks only if it is told where the site keeps a PMI library. */
    const bool srun = options->launcher
                          ? strcmp(options->launcher, "srun") == 0
                          : slurm && (options->pmi || !strstr(world_library().text, "Intel"));
    if (srun && !slurm)
        return error_set(error, "--launcher srun needs Slurm");
    if (options->pmi && !srun)
        return error_set(error, "--mpi is for Slurm's srun, and this job's launcher is mpiexec");
    job->launcher = srun ? LAUNCH_SRUN : kind_of_mpiexec();
    job->pmi = choose_pmi(options->pmi);
    job->mpiexec = BUILD_MPIEXEC;
    return true;
}

/* A flag that undoes results must not take effect in job after job. */
static bool check_repeatable(const struct batch_job *job, const struct options *farm,
                             struct error *error)
{
    if (!job->requeue && !job->array)
        return true;
    const char *option = job->requeue ? "--requeue" : "--array";
    const char *each = job->requeue ? "round" : "job";
    if (farm->fresh)
        return error_set(error,
                         "with %s, --fresh would discard the results of every %s; remove %s "
                         "first, or choose another -o",
                         option, each, farm->output);
    if (farm->retry_failed)
        return error_set(error,
                         "with %s, --retry-failed would run the same failures in every %s; leave "
                         "out one of them",
                         option, each);
    if (farm->rerun.count > 0)
        return error_set(error,
                         "with %s, --rerun would run the same tasks in every %s; leave out one of "
                         "them",
                         option, each);
    return true;
}

static bool check_farm(const struct batch_job *job, const struct options *farm, struct error *error)
{
    const uint64_t usable = job->seconds - batch_job_margin(job);
    if (!farm->output)
        return error_set(error, "%s needs -o DIR, the run directory", farm->command->name);
    if (farm->jobs)
        return error_set(error, "-j starts ranks without a scheduler; in a job, leave it out and "
                                "give --ranks before the --");
    if (job->threads > 1 && farm->threads > 1 && job->threads != farm->threads)
        return error_set(error, "--threads is given twice, as %" PRIu64 " and %" PRIu64,
                         job->threads, farm->threads);
    if (farm->walltime > (double)usable)
        return error_set(error,
                         "--walltime leaves no time to stop before the job's --time; leave it "
                         "out, and the farm stops after %s",
                         units_duration((double)usable).text);
    return check_repeatable(job, farm, error);
}

static bool wrap_farm(struct batch_command *batch, struct texts command, struct error *error)
{
    struct batch_job *job = &batch->job;
    const struct options *farm = &batch->wrapped;
    const enum parsed parsed = options_parse(&batch->wrapped, command, error);
    if (parsed == PARSED_BADLY && farm->command && farm->command->bit & FOR_FARM)
        return false;
    if (parsed != PARSED_COMMAND || !(farm->command->bit & FOR_FARM))
        return error_set(error, "after -- comes a run or forecast command, or Rscript FILE");
    if (!check_farm(job, farm, error))
        return false;
    if (job->watched.count > 0)
        return error_set(error, "--watch is for Rscript; %s has its -o", farm->command->name);
    job->watched = (struct job_words){&farm->output, 1};
    job->unrepeatable = farm->fresh;
    job->has_join = farm->join;
    job->max_failures = farm->max_failures;
    job->has_walltime = farm->walltime > 0;
    job->has_threads = farm->threads >= job->threads;
    if (job->has_threads)
        job->threads = farm->threads;
    if (!(batch->words = launcher_args_escape(command)))
        return error_memory(error);
    for (job->command.items = batch->words; batch->words[job->command.count];)
        job->command.count++;
    return true;
}

static bool wrap_rscript(struct batch_job *job, struct texts command, struct error *error)
{
    static const char *const here[] = {"."};
    if (command.count < 2)
        return error_set(error, "Rscript needs a file");
    job->rscript = strchr(command.items[0], '/') ? command.items[0] : BUILD_R_HOME "/bin/Rscript";
    job->command = (struct job_words){command.items + 1, command.count - 1};
    if (job->watched.count == 0)
        job->watched = (struct job_words){here, 1};
    return true;
}

static bool names_program(const char *word, const char *program)
{
    return strcmp(basename(word), program) == 0;
}

bool batch_command_plan(struct batch_command *batch, const struct options *options,
                        struct error *error)
{
    *batch = (struct batch_command){0};
    struct batch_job *job = &batch->job;
    *job = (struct batch_job){
        .system = batch_system_find(options->operands.items[0], error),
        .ranks = options->ranks,
        .threads = options->threads,
        .seconds = (uint64_t)ceil(options->time),
        .memory = options->memory,
        .queue = options->queue,
        .account = options->account,
        .environment = options->parallel_environment,
        .directives = {options->directives.items, options->directives.count},
        .array = options->array,
        .modules = {options->modules.items, options->modules.count},
        .requeue = options->requeue,
        .watched = {options->watched.items, options->watched.count},
    };
    if (!job->system || !choose_launcher(job, options, error) || !find_installation(batch, error))
        return false;
    if (job->seconds < SHORTEST_SECONDS)
        return error_set(error, "--time is %s, too short for a job; give a unit, as in 2h",
                         units_duration(options->time).text);
    struct texts command = {options->operands.items + 1, options->operands.count - 1};
    if (command.count > 1 && names_program(command.items[0], "rankfarm"))
        command = (struct texts){command.items + 1, command.count - 1};
    const bool ok = names_program(command.items[0], "Rscript") ? wrap_rscript(job, command, error)
                                                               : wrap_farm(batch, command, error);
    return ok && batch_job_write(job, &batch->script, error);
}

void batch_command_free(struct batch_command *batch)
{
    free(batch->words);
    options_free(&batch->wrapped);
    buffer_free(&batch->script);
}
