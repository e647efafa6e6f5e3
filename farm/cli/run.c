#include <strings.h>

#include "cli/commands.h"
#include "cli/job_command.h"
#include "jobs/script/script_job.h"

static bool check(const struct options *options, struct error *error)
{
    for (size_t i = 0; i < options->set.count; i++) {
        const char *pair = options->set.items[i];
        if (!strchr(pair, '=') || pair[strspn(pair, " ")] == '=')
            return error_set(error, "--set takes NAME=VALUE, not \"%s\"", pair);
    }
    const char *extension = strrchr(options->operands.items[0], '.');
    if (extension && strcasecmp(extension, ".csv") == 0)
        return error_set(error, "%s is not an R script; the script comes first, then the tasks",
                         options->operands.items[0]);
    if (options->order && !options->by)
        return error_set(error, "--order sorts each group, so it needs --by");
    if (options->operands.count == 1 &&
        (!options->reps || options->by || options->key || options->seed_by))
        return error_set(error, "run needs a CSV file of tasks after the script, or --reps alone; "
                                "see rankfarm run --help");
    return job_command_check(options, error);
}

int command_run(const struct options *options)
{
    struct error error;
    if (!check(options, &error))
        return command_refuse_once(&error);
    const struct texts *operands = &options->operands;
    struct script_job script = {
        .job = {&script_kind, .script_name = operands->items[0]},
        .tasks.options =
            job_command_table(options, operands->count > 1 ? operands->items[1] : NULL),
        .values = options->set.items,
        .value_count = options->set.count,
        .repeated = options->reps > 0,
    };
    return job_command_run(options, &script.job);
}
