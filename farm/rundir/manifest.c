#include "rundir/manifest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/units.h"
#include "rundir/files.h"

json_t *manifest_read(const char *folder, struct error *error)
{
    const struct path path = path_join(folder, FILE_MANIFEST);
    if (access(folder, F_OK) != 0)
        return error_system(error, "cannot open %s", folder), NULL;
    if (access(path.text, F_OK) != 0)
        return error_set(error, "%s is not a run directory: it has no run.json", folder), NULL;

    json_error_t cause;
    json_t *manifest = json_load_file(path.text, 0, &cause);
    const json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (!manifest)
        error_set(error, "%s line %d: %s", path.text, cause.line, cause.text);
    else if (format < 1 || !json_is_string(json_object_get(manifest, "rankfarm")))
        error_set(error, "%s is not a run directory: its run.json is not rankfarm's", folder);
    else if (format > FORMAT_VERSION)
        error_set(error,
                  "%s has format version %lld, written by rankfarm %s; this rankfarm reads up to "
                  "version %d, so use a newer one",
                  folder, format, member_text(manifest, "rankfarm"), FORMAT_VERSION);
    else
        return manifest;
    json_decref(manifest);
    return NULL;
}

bool manifest_write(const char *folder, const json_t *manifest, struct error *error)
{
    char *text = json_dumps(manifest, JSON_INDENT(2));
    if (!text)
        return error_memory(error);
    struct draft draft;
    bool ok = draft_open(&draft, path_join(folder, FILE_MANIFEST).text, error);
    if (ok) {
        buffer_printf(&draft.pending, "%s\n", text);
        ok = draft_publish(&draft, error);
    }
    free(text);
    return ok;
}

uint64_t manifest_reps(const json_t *manifest)
{
    const json_int_t reps = json_integer_value(json_object_get(manifest, "reps"));
    return reps > 0 ? (uint64_t)reps : 0;
}

uint64_t manifest_id(const json_t *manifest)
{
    return strtoull(member_text(manifest, "id"), NULL, 16);
}

uint64_t manifest_round(const json_t *manifest)
{
    const json_int_t round = json_integer_value(json_object_get(manifest, "round"));
    return round > 0 ? (uint64_t)round : 0;
}

uint64_t manifest_opener(const json_t *manifest)
{
    return strtoull(member_text(manifest, "opener"), NULL, 16);
}

static json_t *reread(const char *folder, const json_t *ours, struct error *error)
{
    json_t *found = manifest_read(folder, error);
    if (!found || manifest_opener(found) == manifest_opener(ours))
        return found;
    json_decref(found);
    error_set(error, "%s was taken over by another run, so this one stops", folder);
    return NULL;
}

bool manifest_is_current(const char *folder, const json_t *ours, struct error *error)
{
    json_t *found = reread(folder, ours, error);
    json_decref(found);
    return found != NULL;
}

static bool has_item(const json_t *list, const json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

/* Appends what `list` lacks; false if that is nothing. */
static bool add_items(json_t *list, const json_t *from)
{
    const size_t before = json_array_size(list);
    for (size_t i = 0; i < json_array_size(from); i++)
        if (!has_item(list, json_array_get(from, i)))
            json_array_append(list, json_array_get(from, i));
    return json_array_size(list) > before;
}

bool manifest_amend(const struct rundir *run, struct error *error)
{
    json_t *found = reread(run->folder, run->manifest, error);
    if (!found)
        return false;
    bool amended = false;
    const char *name;
    json_t *ours;
    json_object_foreach (run->manifest, name, ours) {
        json_t *theirs = json_object_get(found, name);
        if (!theirs) {
            amended = json_object_set(found, name, ours) == 0;
        } else if (json_is_array(ours)) {
            amended |= add_items(theirs, ours);
            add_items(ours, theirs);
        }
    }
    const bool ok = !amended || manifest_write(run->folder, found, error);
    json_decref(found);
    return ok;
}

bool rundir_open(struct rundir *run, const char *folder, struct error *error)
{
    *run = (struct rundir){folder, manifest_read(folder, error), NULL};
    if (run->manifest && access(path_join(folder, FILE_TASKS).text, F_OK) != 0)
        error_set(error, "%s has no tasks yet: its run is starting, or was stopped as it started",
                  folder);
    else if (run->manifest)
        run->ledger =
            ledger_open_run(folder, path_join(folder, FILE_TASKS).text, manifest_id(run->manifest),
                            manifest_reps(run->manifest), error);
    if (!run->ledger)
        rundir_close(run);
    return run->ledger != NULL;
}

void rundir_close(struct rundir *run)
{
    json_decref(run->manifest);
    ledger_close(run->ledger);
    *run = (struct rundir){0};
}

bool rundir_damage(const struct rundir *run, struct error *words)
{
    const struct ledger *ledger = run->ledger;
    if (ledger->damaged_bytes == 0)
        return false;
    error_set(words,
              "%s is damaged: %s from byte %" PRIu64 " on cannot be read. Results that stood "
              "there do not count, and their tasks run again",
              ledger_journal_path(ledger, ledger->damaged_journal).text,
              units_size(ledger->damaged_bytes).text, ledger->first_damage);
    return true;
}
