#include "drive/changes.h"

#include <stdlib.h>
#include <unistd.h>

#include "drive/sourced.h"

static void begin_change(struct buffer *changes)
{
    if (changes->size > 0)
        buffer_add_text(changes, ", ");
}

static void add_value(struct buffer *changes, const json_t *value)
{
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT) : NULL;
    buffer_add_text(changes, json_is_string(value) ? json_string_value(value)
                             : text                ? text
                                                   : "not given");
    free(text);
}

static void compare_members(const char *flag, const json_t *before, const json_t *now,
                            struct buffer *changes);

static void compare(const char *flag, const char *name, const json_t *before, const json_t *now,
                    struct buffer *changes)
{
    if (json_equal(before, now))
        return;
    if (!flag && (json_is_object(before) || json_is_object(now))) {
        compare_members(name, before, now, changes);
        return;
    }
    begin_change(changes);
    if (!flag && strchr(name, ' ')) {
        buffer_printf(changes, "%s changed", name);
        return;
    }
    if (!flag && strcmp(name, "levels") == 0) /* the list that --level fills */
        name = "level";
    buffer_printf(changes, "--%s%s%s changed (was ", flag ? flag : "", flag ? " " : "", name);
    add_value(changes, before);
    buffer_add_text(changes, ", now ");
    add_value(changes, now);
    buffer_add_text(changes, ")");
}

static void compare_members(const char *flag, const json_t *before, const json_t *now,
                            struct buffer *changes)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)now, name, value)
        compare(flag, name, json_object_get(before, name), value, changes);
    json_object_foreach ((json_t *)before, name, value)
        if (!json_object_get(now, name))
            compare(flag, name, value, NULL, changes);
}

void changes_list(const json_t *before, json_t *now, struct buffer *changes)
{
    const json_t *script = json_object_get(now, "script");
    if (strcmp(manifest_text(json_object_get(before, "script"), "hash"),
               manifest_text(script, "hash")) != 0)
        buffer_printf(changes, "%s changed", manifest_text(script, "name"));

    const json_t *sourced = json_object_get(before, "sourced");
    for (size_t i = 0; i < json_array_size(sourced); i++) {
        json_t *item = json_array_get(sourced, i);
        const char *path = manifest_text(item, "path");
        if (sourced_is_intact(item)) {
            json_array_append(json_object_get(now, "sourced"), item);
            continue;
        }
        begin_change(changes);
        buffer_printf(changes, "the sourced file %s %s", path,
                      access(path, R_OK) == 0 ? "changed" : "went missing");
    }
    compare(NULL, "seed", json_object_get(before, "seed"), json_object_get(now, "seed"), changes);
    compare_members(NULL, json_object_get(before, "settings"), json_object_get(now, "settings"),
                    changes);
}
