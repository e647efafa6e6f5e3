/* The R package's pool. Rank 0's standard input is a socket to the R session. */

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/notices.h"
#include "cli/startup.h"
#include "jobs/function/service.h"
#include "jobs/kinds.h"

static int lead(const struct startup *startup)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        log_note("rank 0 has no link to an R session. R must run on the allocation's first host, "
                 "not on a login node; start it in the shell of srun -n N --pty bash, or use "
                 "rankfarm submit slurm -- Rscript FILE");
        return EXIT_USAGE;
    }
    const struct folder_context context = {
        job_kinds, startup->about, (unsigned)startup->options->threads, notices_word_changes};
    service_run(startup->farm, STDIN_FILENO, &context, startup->stop);
    return EXIT_OK;
}

int command_serve(const struct options *options)
{
    unsetenv("R_TESTS"); /* R CMD check's start-up file, by a path that only its own R can find */
    return startup_run(options, NULL, lead);
}
