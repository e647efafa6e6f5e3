#ifndef OUTPUTS_SUPPORT_H
#define OUTPUTS_SUPPORT_H

/* Run directories made with the store's writers. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/summary.h"
#include "jobs/script/script_job.h"
#include "rundir/files.h"
#include "wire/value.h"

struct fixture {
    struct path folder;
    struct rundir run;
    struct buffer value; /* of the next fixture_return */
    struct buffer summary;
    struct buffer file;
    uint32_t host;
};

/* Rows with one column: `name`, which is their key, or without names `i`, from 1. `members` is
 * JSON to add to the manifest. */
static inline void fixture_open(struct fixture *fixture, const char *members, uint64_t rows,
                                const char *const *names)
{
    *fixture = (struct fixture){.folder = path_join(path_temporary(), "export-XXXXXX")};
    const char *folder = mkdtemp(fixture->folder.text);
    struct error error;
    json_t *manifest = json_loads(members, 0, NULL);
    json_object_set_new(manifest, "format", json_integer(FORMAT_VERSION));
    json_object_set_new(manifest, "rankfarm", json_string("0"));
    assert_true(manifest_write(folder, manifest, &error));
    json_decref(manifest);

    const char *const column = names ? "name" : "i";
    const size_t label = 0;
    const struct layout layout = {1, &column, 1, &label, names ? 1 : 0, false};
    const int fd = open(path_join(folder, FILE_TASKS).text, O_RDWR | O_CREAT, 0600);
    struct tasklist_writer writer;
    tasklist_begin(&writer, fd, FILE_TASKS, &layout);
    for (uint64_t i = 0; i < rows; i++) {
        if (names) {
            value_put_text(&fixture->value, bytes_of(names[i]));
        } else {
            value_begin(&fixture->value, VALUE_DOUBLE, 1, false);
            put_double(&fixture->value, (double)i + 1);
        }
        tasklist_add(&writer, &(struct row){{i + 1, 1}, buffer_bytes(&fixture->value)});
        fixture->value.size = 0;
    }
    assert_true(tasklist_end(&writer, &error));
    close(fd);
    assert_true(rundir_open(&fixture->run, folder, &error));
    assert_true(ledger_begin_round(fixture->run.ledger, &(struct round){0, 2, rows}, &error));
    assert_true(ledger_add_host(fixture->run.ledger, "node1", &fixture->host, &error));
}

/* An ok task with a message has one warning. */
static inline void fixture_record(struct fixture *fixture, uint64_t task, enum task_status status,
                                  const char *message)
{
    const struct outcome outcome = {
        .status = status,
        .attempts = 1,
        .warnings = status == TASK_OK && message,
        .started = (int64_t)task * 1000000,
        .nanoseconds = 1500000,
        .message = bytes_of(message),
        .value = buffer_bytes(&fixture->value),
    };
    struct error error;
    struct row row;
    assert_true(ledger_take(fixture->run.ledger, task, &row, &error));
    assert_true(ledger_record(fixture->run.ledger, task, 1, fixture->host, &outcome, &error));
    fixture->value.size = 0;
}

static inline void fixture_return(struct fixture *fixture, uint64_t task)
{
    fixture_record(fixture, task, TASK_OK, NULL);
}

/* Returns the summary. */
static inline const char *fixture_export(struct fixture *fixture)
{
    struct error error;
    fixture->summary.size = 0;
    assert_true(ledger_flush(fixture->run.ledger, &error));
    struct written written;
    assert_true(outputs_write(&fixture->run, &script_kind, &written, &error));
    assert_true(summary_put(&fixture->summary, &fixture->run, 2, &written, &error));
    buffer_free(&written.kind_lines);
    return buffer_text(&fixture->summary);
}

/* "absent" if there is no such file. */
static inline const char *fixture_file(struct fixture *fixture, const char *name)
{
    struct error error;
    fixture->file.size = 0;
    return file_read(path_join(fixture->folder.text, name).text, &fixture->file, &error)
               ? buffer_text(&fixture->file)
               : "absent";
}

static inline void fixture_close(struct fixture *fixture)
{
    rundir_close(&fixture->run);
    file_remove_tree(fixture->folder.text);
    buffer_free(&fixture->value);
    buffer_free(&fixture->summary);
    buffer_free(&fixture->file);
}

static inline void assert_says(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected: %s\nin: %s", part, text);
}

#endif
