/* For job scripts: the status with which a run ended, whatever its launcher said. srun fails a step
 * in which the kernel killed any process for its memory, and a lost host ends a launcher with 137.
 */

#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/units.h"
#include "cli/commands.h"
#include "rundir/files.h"
#include "rundir/manifest.h"

/* Either clock will do: the file server's may lag, and a run with nothing left begins no round. */
static bool was_started_since(const struct rundir *run, uint64_t since)
{
    struct stat manifest;
    return (uint64_t)run->ledger->round.started / 1000000000 >= since ||
           (stat(path_join(run->folder, FILE_MANIFEST).text, &manifest) == 0 &&
            (uint64_t)manifest.st_mtime >= since);
}

static int status_of(const struct rundir *run, uint64_t max_failures)
{
    const uint64_t failures = ledger_failures(run->ledger);
    if (run->ledger->counts[TASK_PENDING] == 0 &&
        access(path_join(run->folder, FILE_RESULTS).text, F_OK) == 0)
        return failures > 0 ? EXIT_FAILURES : EXIT_OK;
    return max_failures > 0 && failures >= max_failures ? EXIT_FAILURES : EXIT_RESUME;
}

int command_outcome(const struct options *options)
{
    const char **operands = options->operands.items;
    uint64_t since;
    uint64_t reported;
    if (!units_parse_count(operands[0], &since) || !units_parse_count(operands[1], &reported)) {
        log_note("outcome takes the seconds since 1970, an exit status and a run directory");
        return EXIT_USAGE;
    }
    struct rundir run;
    struct error ignored;
    /* No launcher makes these three up. */
    if (reported == EXIT_OK || reported == EXIT_USAGE || reported == EXIT_RESUME ||
        !rundir_open(&run, operands[2], &ignored))
        return (int)reported;
    const int status =
        was_started_since(&run, since) ? status_of(&run, options->max_failures) : (int)reported;
    rundir_close(&run);
    if (status != (int)reported)
        log_note("the launcher ended with status %d, but the run in %s is %s, so the status is %d",
                 (int)reported, operands[2], status == EXIT_RESUME ? "unfinished" : "over", status);
    return status;
}
