#include <stdio.h>

#include "base/text.h"
#include "cli/commands.h"
#include "jobs/kinds.h"
#include "report/report.h"
#include "rundir/claim.h"
#include "rundir/files.h"

int command_report(const struct options *options)
{
    const char *folder = options->operands.items[0];
    const struct path usual = path_join(folder, FILE_REPORT);
    struct report report = {
        .path = options->output ? options->output : usual.text,
        .match = options->match,
        .live = claim_is_live(folder),
    };
    struct rundir run;
    struct error error;
    if (!rundir_open(&run, folder, &error))
        return command_refuse(&error);
    report.kind = job_kind_of(run.manifest);
    const bool ok =
        (report.kind || error_set(&error, "%s holds an unknown kind of run", folder)) &&
        (!report.match || report.kind->report_data ||
         error_set(&error, "--match picks series, and %s is not a forecast run", folder)) &&
        report_write(&report, &run, &error);
    rundir_close(&run);
    if (!ok)
        return command_refuse(&error);

    struct buffer name = {0};
    text_put_line(&name, bytes_of(report.path), SIZE_MAX);
    printf("Report: %s\n", buffer_text(&name));
    buffer_free(&name);
    return EXIT_OK;
}
