#include "rundir/changes.h"

#include <unistd.h>

#include "rundir/sourced.h"

static void add_file(json_t *changes, const char *what, const char *name)
{
    json_array_append_new(changes, json_pack("{s:s, s:s}", "what", what, "name", name));
}

static void compare_members(const char *setting, const json_t *before, const json_t *now,
                            json_t *changes);

/* `setting` is NULL unless `name` is a member of one. */
static void compare(const char *setting, const char *name, const json_t *before, const json_t *now,
                    json_t *changes)
{
    if (json_equal(before, now))
        return;
    if (!setting && (json_is_object(before) || json_is_object(now)))
        compare_members(name, before, now, changes);
    else
        json_array_append_new(changes, json_pack("{s:s, s:s, s:s*, s:O*, s:O*}", "what", "setting",
                                                 "name", setting ? setting : name, "member",
                                                 setting ? name : NULL, "was", before, "now", now));
}

static void compare_members(const char *setting, const json_t *before, const json_t *now,
                            json_t *changes)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)now, name, value)
        compare(setting, name, json_object_get(before, name), value, changes);
    json_object_foreach ((json_t *)before, name, value)
        if (!json_object_get(now, name))
            compare(setting, name, value, NULL, changes);
}

json_t *changes_list(const json_t *before, json_t *now)
{
    json_t *changes = json_array();
    const json_t *script = json_object_get(now, "script");
    if (strcmp(member_text(json_object_get(before, "script"), "hash"),
               member_text(script, "hash")) != 0)
        add_file(changes, "script", member_text(script, "name"));

    const json_t *sourced = json_object_get(before, "sourced");
    for (size_t i = 0; i < json_array_size(sourced); i++) {
        json_t *item = json_array_get(sourced, i);
        const char *path = member_text(item, "path");
        if (sourced_is_intact(item))
            json_array_append(json_object_get(now, "sourced"), item);
        else
            add_file(changes, access(path, R_OK) == 0 ? "sourced" : "missing", path);
    }
    compare(NULL, "seed", json_object_get(before, "seed"), json_object_get(now, "seed"), changes);
    compare_members(NULL, json_object_get(before, "settings"), json_object_get(now, "settings"),
                    changes);
    return changes;
}

json_t *changes_for_joining(const json_t *live, json_t *now)
{
    if (strcmp(member_text(live, "kind"), member_text(now, "kind")) != 0)
        return json_pack("[{s:s, s:s}]", "what", "setting", "name", "the kind of command");
    json_t *changes = changes_list(live, now);
    compare(NULL, "reps", json_object_get(live, "reps"), json_object_get(now, "reps"), changes);
    compare(NULL, "exact-text", json_object_get(live, "exact_text"),
            json_object_get(now, "exact_text"), changes);
    return changes;
}
