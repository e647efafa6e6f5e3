#include "rundir/log_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash_map.h"
#include "rundir/tasklist.h"

struct renaming {
    FILE *log;
    char *line;
    size_t room;
    struct bytes rest; /* of the line, after any row number */
    struct tasklist *before;
    struct tasklist *after;
    struct hash_map numbers; /* of the rows in `after`, by fingerprint */
};

/* Reads a line, and the row number that it starts with, or 0. */
static bool next_line(struct renaming *renaming, uint64_t *number)
{
    const ssize_t size = getline(&renaming->line, &renaming->room, renaming->log);
    if (size <= 0)
        return false;
    char *line = renaming->line;
    char *end = line;
    *number = line[0] == '[' ? strtoull(line + 1, &end, 10) : 0;
    if (*number == 0 || *number > tasklist_rows(renaming->before))
        *number = 0, end = line;
    renaming->rest = (struct bytes){(const uint8_t *)end, (size_t)(line + size - end)};
    return true;
}

/* All zero beyond the list's end. */
static bool fingerprint_at(struct tasklist *list, uint64_t number, struct hash *fingerprint,
                           struct error *error)
{
    struct row row;
    *fingerprint = (struct hash){0};
    if (number > tasklist_rows(list))
        return true;
    if (!tasklist_row(list, number - 1, &row, error))
        return false;
    *fingerprint = tasklist_fingerprint(list, &row);
    return true;
}

/* False also if a list cannot be read. */
static bool any_moved(struct renaming *renaming)
{
    struct error unknown;
    bool moved = false;
    for (uint64_t number; next_line(renaming, &number);) {
        struct hash was;
        struct hash now;
        if (number == 0)
            continue;
        if (!fingerprint_at(renaming->before, number, &was, &unknown) ||
            !fingerprint_at(renaming->after, number, &now, &unknown))
            return false;
        moved |= !hash_equal(was, now);
    }
    return moved;
}

static bool number_rows(struct renaming *renaming, struct error *error)
{
    for (uint64_t number = 1; number <= tasklist_rows(renaming->after); number++) {
        struct hash fingerprint;
        if (!fingerprint_at(renaming->after, number, &fingerprint, error))
            return false;
        uint32_t *place = hash_map_at(&renaming->numbers, fingerprint);
        if (!place)
            return error_memory(error);
        *place = (uint32_t)number;
    }
    return true;
}

static bool rewrite(struct renaming *renaming, const char *path, struct error *error)
{
    struct draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    rewind(renaming->log);
    for (uint64_t number; next_line(renaming, &number); draft_spill(&draft)) {
        struct hash was;
        if (number > 0 && !fingerprint_at(renaming->before, number, &was, error))
            return draft_discard(&draft), false;
        const uint64_t now = number > 0 ? hash_map_get(&renaming->numbers, was) : 0;
        if (number > 0)
            buffer_printf(&draft.pending, now ? "[%" PRIu64 : "[was %" PRIu64, now ? now : number);
        buffer_add_bytes(&draft.pending, renaming->rest);
    }
    if (!ferror(renaming->log))
        return draft_publish(&draft, error);
    draft_discard(&draft);
    return error_set(error, "cannot read %s", path);
}

bool log_names_update(const char *log, const char *before, const char *after, struct error *error)
{
    /* A list that is missing or damaged is being replaced, and tells nothing of the old names. */
    struct error unknown;
    struct renaming renaming = {fopen(log, "re"), .before = tasklist_open(before, &unknown)};
    const bool numbered =
        renaming.log && renaming.before && tasklist_layout(renaming.before)->label_count == 0;
    const bool ok = !numbered || ((renaming.after = tasklist_open(after, error)) &&
                                  (!any_moved(&renaming) || (number_rows(&renaming, error) &&
                                                             rewrite(&renaming, log, error))));
    if (renaming.log)
        fclose(renaming.log);
    free(renaming.line);
    tasklist_close(renaming.before);
    tasklist_close(renaming.after);
    hash_map_free(&renaming.numbers);
    return ok;
}
