#ifndef CLI_BATCH_COMMAND_H
#define CLI_BATCH_COMMAND_H

/* From the command line of `script` or `submit` to a job. */

#include "base/file.h"
#include "cli/options.h"
#include "launch/jobscript/batch_job.h"

struct batch_command {
    struct batch_job job;
    struct buffer script;
    struct options wrapped; /* the command after "--", unless that is Rscript */

    /* What the job points into. */
    const char **words;
    struct path rankfarm;
    struct path r_library;
};

/* batch_command_free follows, whatever the outcome. */
bool batch_command_plan(struct batch_command *batch, const struct options *options,
                        struct error *error);
void batch_command_free(struct batch_command *batch);

#endif
