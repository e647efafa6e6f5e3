#include <stdio.h>
#include <stdlib.h>

#include "base/shell.h"
#include "base/text.h"
#include "cli/commands.h"
#include "jobs/kinds.h"
#include "report/report.h"
#include "rundir/files.h"
#include "rundir/leases/occupancy.h"

/* Whether the word is this option, alone or joined to its value. */
static bool is_option(const char *word, const char *option)
{
    return strcspn(word, "=") == strlen(option) && strncmp(word, option, strlen(option)) == 0;
}

/* The run's own command, less what would undo its work or stop it again; null for a call from R. */
static json_t *resume_command(const json_t *manifest)
{
    const json_t *words = json_object_get(manifest, "command");
    struct buffer text = {0};
    buffer_add_text(&text, "cd ");
    shell_put_word(&text, bytes_of(member_text(manifest, "working_folder")));
    buffer_add_text(&text, " && rankfarm");
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (word && (is_option(word, "--rerun") || is_option(word, "--walltime"))) {
            i += !strchr(word, '=');
        } else if (word && !is_option(word, "--fresh")) {
            buffer_add_byte(&text, ' ');
            shell_put_word(&text, bytes_of(word));
        }
    }
    json_t *command = words ? text_to_json(buffer_text(&text)) : json_null();
    buffer_free(&text);
    return command;
}

static bool write_page(const struct options *options, const char *path, const struct rundir *run,
                       bool live, struct error *error)
{
    const char *name = options->operands.items[0];
    const struct job_kind *kind = job_kind_of(run->manifest);
    if (!kind)
        return error_set(error, "%s holds an unknown kind of run", name);
    if (options->match && !kind->report_matches)
        return error_set(error, "--match picks series, and %s is not a forecast run", name);
    struct buffer narrow = {0};
    buffer_add_text(&narrow, "rankfarm report ");
    shell_put_word(&narrow, bytes_of(run->folder));
    buffer_add_text(&narrow, " --match TEXT");
    const struct report report = {path, kind, options->match,
                                  json_pack("{so so so}", "name", text_to_json(name), "resume",
                                            resume_command(run->manifest), "narrow",
                                            text_to_json(buffer_text(&narrow))),
                                  live};
    const bool ok = report.wording ? report_write(&report, run, error) : error_memory(error);
    json_decref(report.wording);
    buffer_free(&narrow);
    return ok;
}

int command_report(const struct options *options)
{
    const char *folder = options->operands.items[0];
    const struct path usual = path_join(folder, FILE_REPORT);
    const char *path = options->output ? options->output : usual.text;
    const bool live = occupancy_is_live(folder);
    struct rundir run;
    struct error error;
    if (!rundir_open(&run, folder, &error))
        return command_refuse(&error);
    struct path absolute; /* so that the page's commands work in any folder */
    run.folder = realpath(folder, absolute.text) ? absolute.text : folder;
    const bool ok = write_page(options, path, &run, live, &error);
    rundir_close(&run);
    if (!ok)
        return command_refuse(&error);

    struct buffer name = {0};
    text_put_line(&name, bytes_of(path), SIZE_MAX);
    printf("Report: %s\n", buffer_text(&name));
    buffer_free(&name);
    return EXIT_OK;
}
