#include "rundir/sourced.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rundir/files.h"

enum { MOST_FILES = 1000 };

struct path sourced_copy(const char *folder, const json_t *item)
{
    char name[64];
    snprintf(name, sizeof name, FILE_SOURCED "/%.32s.R", member_text(item, "hash"));
    return path_join(folder, name);
}

const char *sourced_path(const char *name, const char *path)
{
    struct path here;
    if (name[0] == '/' || name[0] == '~' || !getcwd(here.text, sizeof here.text))
        return path;
    const size_t length = strlen(here.text);
    return strncmp(path, here.text, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

const json_t *sourced_find(const json_t *manifest, const char *path)
{
    const json_t *list = json_object_get(manifest, "sourced");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(member_text(json_array_get(list, i), "path"), path) == 0)
            return json_array_get(list, i);
    return NULL;
}

bool sourced_add(const struct rundir *run, struct bytes name_bytes, struct bytes path_bytes,
                 struct bytes content, struct error *error)
{
    struct path name;
    struct path whole;
    char hash[HASH_TEXT_SIZE];
    snprintf(name.text, sizeof name.text, "%.*s", BYTES_ARGS(name_bytes));
    snprintf(whole.text, sizeof whole.text, "%.*s", BYTES_ARGS(path_bytes));
    const char *path = sourced_path(name.text, whole.text);

    json_t *list = json_object_get(run->manifest, "sourced");
    if (json_array_size(list) >= MOST_FILES || sourced_find(run->manifest, path))
        return true;
    json_t *item = json_pack("{s:o, s:o, s:s}", "name", text_to_json(name.text), "path",
                             text_to_json(path), "hash", hash_text(hash_bytes(content, 0), hash));
    if (json_array_append_new(list, item) != 0)
        return error_memory(error);
    const struct path copies = path_join(run->folder, FILE_SOURCED);
    if (mkdir(copies.text, 0777) != 0 && errno != EEXIST)
        return error_system(error, "cannot make %s", copies.text);
    return file_replace(sourced_copy(run->folder, item).text, content, error) &&
           manifest_amend(run, error);
}

bool sourced_is_intact(const json_t *item)
{
    struct buffer content = {0};
    struct error error;
    char hash[HASH_TEXT_SIZE];
    const bool intact = file_read(member_text(item, "path"), &content, &error) &&
                        strcmp(hash_text(hash_bytes(buffer_bytes(&content), 0), hash),
                               member_text(item, "hash")) == 0;
    buffer_free(&content);
    return intact;
}
