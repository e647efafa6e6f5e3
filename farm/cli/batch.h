#ifndef CLI_BATCH_H
#define CLI_BATCH_H

/* From the command line of `script` or `submit` to a job. */

#include "base/file.h"
#include "cli/options.h"
#include "jobscript/job.h"

struct batch {
    struct job job;
    struct buffer script;
    struct options wrapped; /* the command after "--", unless that is Rscript */

    /* What the job points into. */
    const char **words;
    struct path rankfarm;
    struct path r_library;
};

/* batch_free follows, whatever the outcome. */
bool batch_plan(struct batch *batch, const struct options *options, struct error *error);
void batch_free(struct batch *batch);

#endif
