#ifndef TESTS_TABLE_SUPPORT_H
#define TESTS_TABLE_SUPPORT_H

/* Reads text as a table and spells out what came of it: `a,b|1,'x'|2,NA` is two columns and two
 * rows, and `g,v|'A',[('A' 'A') (1 2)]` is one group. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "table/table.h"
#include "wire/value.h"

#define OPTIONS(...) ((struct table_options){__VA_ARGS__})
#define PLAIN OPTIONS(.path = NULL)
#define NA(text) .na = (const char *const[]){text}, .na_count = 1
#define TYPES(text) .types = (const char *const[]){text}, .type_count = 1

struct outcome {
    char tasks[4096];
    char notes[4096];
    struct error error;
    struct hash identities[16];
    size_t count;
};

static inline void spell_number(const struct value *value, double number, struct buffer *out)
{
    const bool date = value_inherits(value, "Date");
    if (isnan(number)) {
        buffer_add_text(out, value_is_na(number) ? "NA" : "NaN");
    } else if (date || value_inherits(value, "POSIXct")) {
        const time_t seconds = (time_t)floor(date ? number * 86400 : number);
        char text[32];
        strftime(text, sizeof text, date ? "%F" : "%FT%T", gmtime(&seconds));
        buffer_add_text(out, text);
        if (number != floor(number))
            buffer_printf(out, "+%.3f", number - floor(number));
    } else {
        buffer_printf(out, "%.16g", number);
    }
}

static inline void spell(struct cursor *cursor, struct buffer *out)
{
    struct value value;
    assert_true(value_read(cursor, &value));
    struct cursor items = cursor_on(value.items);
    const bool list = value.type == VALUE_LIST;
    buffer_add_text(out, list ? "[" : value.length > 1 ? "(" : "");
    for (size_t i = 0; i < value.length; i++) {
        buffer_add_text(out, i ? " " : "");
        if (list) {
            spell(&items, out);
        } else if (value.type == VALUE_TEXT) {
            enum text_kind kind;
            const struct bytes text = value_next_text(&items, &kind);
            buffer_printf(out, kind == TEXT_MISSING ? "NA%.*s" : "'%.*s'", BYTES_ARGS(text));
        } else if (value.type == VALUE_LOGICAL) {
            const int32_t truth = value_integer_at(&value, i);
            buffer_add_text(out, truth == VALUE_NA_INTEGER ? "NA" : truth ? "TRUE" : "FALSE");
        } else {
            spell_number(&value, value_double_at(&value, i), out);
        }
    }
    buffer_add_text(out, list ? "]" : value.length > 1 ? ")" : "");
}

static inline void spell_table(struct table *table, struct outcome *outcome)
{
    const struct table_columns *columns = table_columns(table);
    struct buffer out = {0};
    for (size_t i = 0; i < columns->count; i++)
        buffer_printf(&out, "%s%s", i ? "," : "", columns->names[i]);
    for (struct table_task task; table_next(table, &task, &outcome->error) > 0; outcome->count++) {
        if (outcome->count < sizeof outcome->identities / sizeof *outcome->identities)
            outcome->identities[outcome->count] = task.identity;
        for (struct cursor fields = cursor_on(task.fields); fields.left > 0;) {
            buffer_add_text(&out, fields.left == task.fields.size ? "|" : ",");
            spell(&fields, &out);
        }
    }
    snprintf(outcome->tasks, sizeof outcome->tasks, "%s", buffer_text(&out));
    buffer_free(&out);
}

static inline struct outcome read_descriptor(int fd, struct table_options options)
{
    struct outcome outcome = {.count = 0};
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    options.path = path;
    const int notes = memfd_create("notes", 0);
    const int terminal = dup(STDERR_FILENO);
    dup2(notes, STDERR_FILENO);
    struct table *table = table_open(&options, &outcome.error);
    if (table)
        spell_table(table, &outcome);
    table_close(table);
    dup2(terminal, STDERR_FILENO);
    file_read_at(notes, (uint8_t *)outcome.notes, sizeof outcome.notes - 1, 0);
    close(terminal);
    close(notes);
    close(fd);
    return outcome;
}

static inline struct outcome read_bytes(struct bytes content, struct table_options options)
{
    const int fd = memfd_create("table", 0);
    assert_true(file_write_all(fd, content));
    return read_descriptor(fd, options);
}

static inline struct outcome read_text(const char *text, struct table_options options)
{
    return read_bytes(bytes_of(text), options);
}

static inline void assert_mentions(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected [%s] in [%s]", part, text);
}

/* `note` is part of what is printed, or NULL if nothing may be. */
static inline void reads(const char *text, struct table_options options, const char *tasks,
                         const char *note)
{
    const struct outcome outcome = read_text(text, options);
    if (*outcome.error.text || strcmp(outcome.tasks, tasks) != 0 ||
        (note ? !strstr(outcome.notes, note) : *outcome.notes != '\0'))
        fail_msg("[%.300s]\ngave [%s], error [%s], notes [%s]\nexpected [%s], note [%s]", text,
                 outcome.tasks, outcome.error.text, outcome.notes, tasks, note ? note : "");
}

/* Before any task is yielded, with an error that has both parts. */
static inline void refuses(const char *text, struct table_options options, const char *cause,
                           const char *remedy)
{
    const struct outcome outcome = read_text(text, options);
    if (*outcome.tasks || !strstr(outcome.error.text, cause) || !strstr(outcome.error.text, remedy))
        fail_msg("[%.300s]\ngave [%s], error [%s]\nexpected [%s] and [%s]", text, outcome.tasks,
                 outcome.error.text, cause, remedy);
}

#endif
