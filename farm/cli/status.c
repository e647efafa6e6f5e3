#include <stdio.h>

#include "cli/commands.h"
#include "report/status.h"
#include "rundir/leases/occupancy.h"

static bool print_json(const struct rundir *run, bool live, struct error *error)
{
    json_t *standing = status_json(run, live, error);
    if (!standing)
        return false;
    /* Escaped, users' text cannot steer a terminal. main() reports a failed write. */
    json_dumpf(standing, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(standing);
    return true;
}

static bool print_text(const struct rundir *run, bool live, struct error *error)
{
    struct buffer text = {0};
    const bool ok = status_put(&text, run, live, error);
    if (ok)
        fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    return ok;
}

int command_status(const struct options *options)
{
    const char *folder = options->operands.items[0];
    struct rundir run;
    struct error error;
    /* Asked first, so that a run which ends meanwhile is not taken for one that was stopped. */
    const bool live = occupancy_is_live(folder);
    if (!rundir_open(&run, folder, &error))
        return command_refuse(&error);
    const bool ok = (options->json ? print_json : print_text)(&run, live, &error);
    rundir_close(&run);
    return ok ? EXIT_OK : command_refuse(&error);
}
