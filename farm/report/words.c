#include "report/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/shell.h"
#include "base/text.h"
#include "base/units.h"

enum { LONGEST_NAME = 60, LONGEST_MESSAGE = 240, CAUSES_LISTED = 100, LONGEST_LISTED = 4096 };

void words_count(struct buffer *into, uint64_t count, const char *noun)
{
    buffer_printf(into, "%s %s%s", units_count(count).text, noun, count == 1 ? "" : "s");
}

void words_path(struct buffer *into, const struct rundir *run, const char *name)
{
    struct bytes folder = bytes_of(run->folder);
    while (folder.size > 0 && folder.data[folder.size - 1] == '/')
        folder.size--;
    text_put_line(into, folder, SIZE_MAX);
    buffer_printf(into, "/%s", name);
}

/* Frees `label` if it fails. */
static bool read_label(struct buffer *label, struct ledger *ledger, uint64_t task,
                       struct error *error)
{
    struct row row;
    if (!tasklist_row(ledger->list, task / ledger->reps, &row, error))
        return false;
    tasklist_label(ledger->list, task / ledger->reps, &row, label);
    if (!label->failed)
        return true;
    buffer_free(label);
    return error_memory(error);
}

bool words_task(struct buffer *into, const struct rundir *run, uint64_t task, struct error *error)
{
    struct buffer label = {0};
    if (!read_label(&label, run->ledger, task, error))
        return false;
    buffer_add_text(into, "task ");
    text_put_line(into, label.size ? buffer_bytes(&label) : bytes_of("\"\""), LONGEST_NAME);
    if (manifest_reps(run->manifest) > 0)
        buffer_printf(into, ", rep %" PRIu64, task % run->ledger->reps + 1);
    buffer_free(&label);
    return true;
}

bool words_replay(struct buffer *into, const struct rundir *run, uint64_t task, struct error *error)
{
    struct buffer label = {0};
    if (!read_label(&label, run->ledger, task, error))
        return false;
    char rep[32] = "";
    if (manifest_reps(run->manifest) > 0)
        snprintf(rep, sizeof rep, " --rep %" PRIu64, task % run->ledger->reps + 1);
    const bool like_option = run->folder[0] == '-' || (label.size > 0 && label.data[0] == '-');
    buffer_printf(into, "rankfarm replay%s%s ", like_option ? rep : "", like_option ? " --" : "");
    shell_put_word(into, bytes_of(run->folder));
    buffer_add_byte(into, ' ');
    shell_put_word(into, buffer_bytes(&label));
    buffer_add_text(into, like_option ? "" : rep);
    buffer_free(&label);
    return true;
}

void words_counts(struct buffer *into, const struct ledger *ledger)
{
    words_count(into, ledger->tasks, "task");
    buffer_printf(into, ": %s ok, %s failed", units_count(ledger->counts[TASK_OK]).text,
                  units_count(ledger_failures(ledger)).text);
    if (ledger->counts[TASK_PENDING] > 0)
        buffer_printf(into, ", %s pending", units_count(ledger->counts[TASK_PENDING]).text);
}

static bool put_failure(struct buffer *into, const struct rundir *run, const struct cause *group,
                        struct error *error)
{
    static const char *const nouns[TASK_STATUSES] = {
        [TASK_ERROR] = "error", [TASK_TIMEOUT] = "timeout", [TASK_CRASH] = "crash"};
    struct entry entry;
    if (!ledger_entry(run->ledger, group->task, &entry, error))
        return false;
    buffer_printf(into, "  %s in ", nouns[entry.outcome.status]);
    if (group->count > 1)
        buffer_printf(into, "%s tasks, such as ", units_count(group->count).text);
    if (!words_task(into, run, group->task, error))
        return false;
    buffer_add_text(into, ": ");
    text_put_line(into, entry.outcome.message, LONGEST_MESSAGE);
    buffer_add_text(into, "\n    ");
    if (!words_replay(into, run, group->task, error))
        return false;
    buffer_add_byte(into, '\n');
    return true;
}

bool words_failures(struct buffer *into, const struct rundir *run, size_t most, struct error *error)
{
    struct causes *causes = causes_of_failures(run->ledger, error);
    bool ok = causes != NULL;
    uint64_t others = ledger_failures(run->ledger);
    for (size_t i = 0; ok && i < causes->count && i < most; i++) {
        ok = put_failure(into, run, &causes->items[i], error);
        others -= causes->items[i].count;
    }
    free(causes);
    if (ok && others > 0) {
        buffer_add_text(into, "  and ");
        words_count(into, others, "task");
        buffer_add_text(into, " with other messages\n");
    }
    return ok;
}

json_t *words_json(struct bytes text, size_t most)
{
    size_t size = 0;
    while (size < text.size && size < most) {
        const size_t step = text_character_size(text, size);
        size += step ? step : 1;
    }
    struct buffer valid = {0};
    text_put_valid(&valid, (struct bytes){text.data, size});
    buffer_add_text(&valid, size < text.size ? "..." : "");
    json_t *string = valid.failed ? NULL : json_string(buffer_text(&valid));
    buffer_free(&valid);
    return string;
}

json_t *words_task_json(const struct rundir *run, uint64_t task, struct error *error)
{
    struct buffer label = {0};
    struct buffer replay = {0};
    json_t *object = NULL;
    if (read_label(&label, run->ledger, task, error) && words_replay(&replay, run, task, error)) {
        object = json_pack("{so sI ss ss}", "task", words_json(buffer_bytes(&label), SIZE_MAX),
                           "rep", (json_int_t)(task % run->ledger->reps) + 1, "status",
                           task_status_name(ledger_status(run->ledger, task)), "replay",
                           replay.failed ? NULL : buffer_text(&replay));
        if (!object)
            error_memory(error);
    }
    buffer_free(&label);
    buffer_free(&replay);
    return object;
}

static bool add_cause(json_t *list, const struct rundir *run, const struct cause *cause,
                      struct error *error)
{
    struct entry entry;
    json_t *object = words_task_json(run, cause->task, error);
    if (!object || (json_array_append_new(list, object) != 0 && !error_memory(error)) ||
        !ledger_entry(run->ledger, cause->task, &entry, error))
        return false;
    json_t *rest =
        json_pack("{sI sb so}", "count", (json_int_t)cause->count, "varies", cause->varies,
                  "message", words_json(entry.outcome.message, LONGEST_LISTED));
    return json_object_update_new(object, rest) == 0 || error_memory(error);
}

json_t *words_causes_json(const struct rundir *run, struct causes *causes, uint64_t *others,
                          struct error *error)
{
    json_t *list = causes ? json_array() : NULL;
    bool ok = causes && (list || error_memory(error));
    *others = causes ? causes->tasks : 0;
    for (size_t i = 0; ok && i < causes->count && i < CAUSES_LISTED; i++) {
        ok = add_cause(list, run, &causes->items[i], error);
        *others -= causes->items[i].count;
    }
    free(causes);
    if (!ok)
        json_decref(list);
    return ok ? list : NULL;
}
