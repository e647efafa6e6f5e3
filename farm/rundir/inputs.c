#include "rundir/inputs.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"

/* The master would stand still for seconds over a larger file, which goes by its stamp alone. */
enum { LARGEST_HASHED = 1 << 30 };

static json_t *list_in(json_t *manifest, const char *name)
{
    if (!json_is_array(json_object_get(manifest, name)))
        json_object_set_new(manifest, name, json_array());
    return json_object_get(manifest, name);
}

/* Jobs that share a run can only add to its lists, so the last item of a name counts. */
static json_t *last_item(const json_t *inputs, const char *kind, const char *name)
{
    for (size_t i = json_array_size(inputs); i-- > 0;)
        if (strcmp(member_text(json_array_get(inputs, i), kind), name) == 0)
            return json_array_get(inputs, i);
    return NULL;
}

/* "" if the file is too large or cannot be read. */
static const char *hash_file(const char *path, int64_t size, char text[HASH_TEXT_SIZE])
{
    struct hash hash;
    return size <= LARGEST_HASHED && file_hash(path, &hash) ? hash_text(hash, text) : "";
}

void inputs_see_file(json_t *manifest, const char *path, json_t *changes)
{
    json_t *inputs = list_in(manifest, "inputs");
    json_t *name = text_to_json(path);
    const json_t *last = name ? last_item(inputs, "file", json_string_value(name)) : NULL;
    struct stat status;
    const bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    struct error stamp = {"missing"};
    if (exists)
        error_set(&stamp, "%lld bytes at %lld.%09ld", (long long)status.st_size,
                  (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);

    /* A file that only the workers' hosts have is never listed. */
    if (name && (last ? strcmp(member_text(last, "stamp"), stamp.text) != 0 : exists)) {
        char text[HASH_TEXT_SIZE];
        const char *hash = exists ? hash_file(path, status.st_size, text) : "";
        if (last && (!*hash || strcmp(member_text(last, "hash"), hash) != 0))
            json_array_append_new(changes, json_sprintf("the file %s %s", json_string_value(name),
                                                        exists ? "changed" : "went missing"));
        json_array_append_new(
            inputs, json_pack("{s:O, s:s, s:s}", "file", name, "stamp", stamp.text, "hash", hash));
    }
    json_decref(name);
}

void inputs_see_package(json_t *manifest, const char *name, const char *version, json_t *changes)
{
    json_t *inputs = list_in(manifest, "inputs");
    const json_t *last = last_item(inputs, "package", name);
    if (last && strcmp(member_text(last, "version"), version) == 0)
        return;
    if (last)
        json_array_append_new(changes, json_sprintf("the package %s changed from version %s to %s",
                                                    name, member_text(last, "version"), version));
    json_array_append_new(inputs, json_pack("{s:s, s:s}", "package", name, "version", version));
}

void inputs_warn(json_t *manifest, json_t *changes, const char *folder,
                 void (*note)(const struct notice *notice))
{
    if (json_array_size(changes) == 0)
        return;
    json_array_append_new(
        list_in(manifest, "changed_inputs"),
        json_pack("{s:I, s:O}", "time", (json_int_t)clock_calendar(), "changes", changes));
    struct buffer list = {0};
    for (size_t i = 0; i < json_array_size(changes); i++)
        buffer_printf(&list, "%s%s", i > 0 ? ", " : "",
                      json_string_value(json_array_get(changes, i)));
    struct notice notice = {.kind = NOTICE_WARNING};
    error_set(&notice.words,
              "%.1000s since %s was started, so earlier and later results may not agree; the run "
              "goes on, and run.json records the change",
              buffer_text(&list), folder);
    buffer_free(&list);
    note(&notice);
}

void inputs_resume(const json_t *before, json_t *manifest, const char *folder,
                   void (*note)(const struct notice *notice))
{
    const json_t *earlier = json_object_get(before, "inputs");
    json_t *inputs = list_in(manifest, "inputs");
    json_t *changes = json_array();
    json_array_extend(list_in(manifest, "changed_inputs"),
                      json_object_get(before, "changed_inputs"));
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        json_t *item = json_array_get(earlier, i);
        const bool is_file = json_object_get(item, "file") != NULL;
        const char *kind = is_file ? "file" : "package";
        if (item != last_item(earlier, kind, member_text(item, kind)))
            continue;
        json_array_append(inputs, item);
        if (is_file)
            inputs_see_file(manifest, member_text(item, kind), changes);
    }
    inputs_warn(manifest, changes, folder, note);
    json_decref(changes);
}
