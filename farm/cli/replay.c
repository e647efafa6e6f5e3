#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands.h"
#include "engine/direct.h"
#include "rundir/files.h"
#include "rundir/sourced.h"
#include "table/csv.h"
#include "table/grid.h"

static bool find_row(const struct rundir *run, const char *name, uint64_t *index, struct row *row,
                     struct error *error)
{
    struct tasklist *list = run->ledger->list;
    struct buffer label = {0};
    bool readable = true;
    for (*index = 0; *index < tasklist_rows(list); ++*index) {
        label.size = 0;
        if (!(readable = tasklist_row(list, *index, row, error)))
            break;
        tasklist_label(list, *index, row, &label);
        if (bytes_equal(buffer_bytes(&label), bytes_of(name)))
            break;
    }
    buffer_free(&label);
    return readable &&
           (*index < tasklist_rows(list) ||
            error_set(error, "%s has no task \"%s\"; the task column of status.csv names them",
                      run->folder, name));
}

static bool find_task(const struct rundir *run, const struct options *options, struct task *task,
                      struct error *error)
{
    const struct ledger *ledger = run->ledger;
    uint64_t index;
    struct row row;
    if (!find_row(run, options->operands.items[1], &index, &row, error))
        return false;
    uint64_t rep = options->rep;
    for (uint64_t i = 0; rep == 0 && i < ledger->reps; i++)
        if (ledger_status(ledger, index * ledger->reps + i) > TASK_OK)
            rep = i + 1;
    if (rep > ledger->reps)
        return error_set(error, "%s has no repetition %" PRIu64 "; its last is %" PRIu64,
                         run->folder, rep, ledger->reps);
    *task = (struct task){index, row.identity, rep ? rep : 1, row.fields};
    return true;
}

/* For each sourced file that is not as it was, the run's own copy. */
static void put_copies(struct buffer *setup, const json_t *sourced, const char *folder)
{
    const char **names = calloc(json_array_size(sourced) + 1, sizeof *names);
    struct buffer copies = {0};
    size_t count = 0;
    for (size_t i = 0; names && i < json_array_size(sourced); i++) {
        const json_t *item = json_array_get(sourced, i);
        if (sourced_is_intact(item))
            continue;
        names[count++] = member_text(item, "name");
        value_put_text(&copies, bytes_of(sourced_copy(folder, item).text));
    }
    value_begin(setup, VALUE_LIST, count, true);
    buffer_add_bytes(setup, buffer_bytes(&copies));
    value_end_named(setup, names, count);
    setup->failed |= !names || copies.failed;
    buffer_free(&copies);
    free(names);
}

/* Moves to where the run started, if that still exists. For R, wraps the run's set-up in what
 * plan_replay in workers/r/replay.R reads. */
static bool make_setup(const struct rundir *run, bool in_r, bool debug, struct buffer *setup,
                       struct error *error)
{
    static const char *const names[] = {"kind", "debug", "copies", "folder", "setup"};
    struct path folder;
    if (!realpath(run->folder, folder.text))
        return error_system(error, "cannot open %s", run->folder);
    const char *started_in = member_text(run->manifest, "working_folder");
    if (chdir(started_in) != 0)
        log_note("the run started in %s, which is gone; replaying in this folder", started_in);
    if (in_r) {
        value_begin(setup, VALUE_LIST, 5, true);
        value_put_text(setup, bytes_of("replay"));
        value_put_logical(setup, debug);
        put_copies(setup, json_object_get(run->manifest, "sourced"), folder.text);
        value_put_text(setup, bytes_of(folder.text));
    }
    if (!file_read(path_join(folder.text, FILE_SETUP).text, setup, error))
        return false;
    if (in_r)
        value_end_named(setup, names, 5);
    return !setup->failed || error_memory(error);
}

static void print_rows(struct bytes value)
{
    struct grid grid = {0};
    struct buffer text = {0};
    struct csv_guard guard = {.exact = true};
    const bool table = grid_open(&grid, value) == GRID_TABLE;
    for (size_t line = 0; table && line <= grid.rows; line++) {
        const size_t start = text.size;
        for (size_t column = 0; column < grid.columns; column++) {
            struct cell cell = {CELL_TEXT, .kind = TEXT_UTF8, .text = grid_name(&grid, column)};
            if (line > 0)
                grid_cell(&grid, line - 1, column, &cell);
            csv_put_cell(&text, &cell, &guard);
            buffer_add_byte(&text, ',');
        }
        csv_end_line(&text, start);
    }
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    grid_free(&grid);
}

static int replay(const struct rundir *run, const struct options *options, const struct task *task)
{
    const json_t *limits = json_object_get(run->manifest, "limits");
    const struct supervisor_options hosting = {
        json_string_value(json_object_get(run->manifest, "program")),
        (unsigned)json_integer_value(json_object_get(limits, "threads")),
        options->gdb ? UNDER_GDB : IN_TERMINAL};
    struct rules rules = {.seed = json_integer_value(json_object_get(run->manifest, "seed"))};
    if (!options->gdb && !options->debug) {
        rules.timeout = json_number_value(json_object_get(limits, "timeout"));
        rules.memory = (uint64_t)json_integer_value(json_object_get(limits, "memory"));
    }
    if (options->gdb)
        signal(SIGINT, SIG_IGN); /* it is gdb's */

    struct error error;
    struct buffer setup = {0};
    struct direct direct = {0};
    struct outcome outcome = {0};
    const bool in_r = hosting.program == NULL;
    const bool ran =
        (in_r || !options->debug ||
         error_set(&error, "%s was not run in R, so there is nothing to --debug", run->folder)) &&
        (in_r || !strchr(hosting.program, '/') ||
         error_set(&error, "%s names a program that is not rankfarm's", run->folder)) &&
        make_setup(run, in_r, options->debug, &setup, &error) &&
        direct_open(&direct, &hosting, &rules, buffer_bytes(&setup), NULL, &error) &&
        direct_run(&direct, task, &outcome, &error);
    if (ran && outcome.status != TASK_OK)
        log_note("%s: %.*s", task_status_name(outcome.status), BYTES_ARGS(outcome.message));
    else if (ran && !in_r)
        print_rows(outcome.value);
    direct_close(&direct);
    buffer_free(&setup);
    return !ran ? command_refuse(&error) : outcome.status == TASK_OK ? EXIT_OK : EXIT_FAILURES;
}

int command_replay(const struct options *options)
{
    struct rundir run;
    struct task task;
    struct error error;
    if (!rundir_open(&run, options->operands.items[0], &error))
        return command_refuse(&error);
    const bool found = find_task(&run, options, &task, &error);
    if (found && run.ledger->reps > 1 && !options->rep)
        log_note("replaying repetition %" PRIu64 "; --rep picks another", task.rep);
    const int status = found ? replay(&run, options, &task) : command_refuse(&error);
    rundir_close(&run);
    return status;
}
