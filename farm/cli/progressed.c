/* For job scripts that requeue themselves: did this round finish a task or save a checkpoint? */

#include <fts.h>

#include "base/log.h"
#include "base/units.h"
#include "cli/commands.h"
#include "rundir/checkpoint_file.h"
#include "rundir/manifest.h"

enum { DEEPEST = 4 };

static bool has_progressed_since(const char *folder, uint64_t since)
{
    struct rundir run;
    struct error ignored;
    if (!rundir_open(&run, folder, &ignored))
        return false;
    const bool finished = (uint64_t)run.ledger->last_finish / 1000000000 >= since;
    rundir_close(&run);
    return finished || checkpoint_exists(folder, since);
}

static bool search(const char *top, uint64_t since)
{
    char *const tops[] = {(char *)top, NULL};
    FTS *walk = fts_open(tops, FTS_LOGICAL | FTS_NOSTAT, NULL);
    if (!walk)
        return false;
    bool found = false;
    for (FTSENT *entry; !found && (entry = fts_read(walk));) {
        found = entry->fts_info == FTS_D && has_progressed_since(entry->fts_path, since);
        if (entry->fts_level == DEEPEST)
            fts_set(walk, entry, FTS_SKIP);
    }
    fts_close(walk);
    return found;
}

int command_progressed(const struct options *options)
{
    const struct texts *operands = &options->operands;
    uint64_t since;
    if (!units_parse_count(operands->items[0], &since)) {
        log_note("\"%s\" is not a number of seconds since 1970", operands->items[0]);
        return EXIT_USAGE;
    }
    for (size_t i = 1; i < operands->count; i++) {
        if (search(operands->items[i], since)) {
            log_note("this round made progress and tasks are left, so the job is queued again");
            return EXIT_OK;
        }
    }
    log_note("this round finished no task in %s and saved no new checkpoint, so the job is not "
             "queued again; a task that needs more than the job's --time must call "
             "farm_checkpoint()",
             operands->items[1]);
    return EXIT_FAILURES;
}
