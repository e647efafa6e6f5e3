#include "rundir/provenance.h"

#include <stdlib.h>

#define MEMBER "provenance"

void provenance_record(json_t *manifest, const struct job *job, const char *tasks)
{
    json_object_del(manifest, MEMBER);
    struct hash list;
    if (hash_equal(job->input, (struct hash){0}) || !file_hash(tasks, &list))
        return;
    char texts[3][HASH_TEXT_SIZE];
    json_t *parts = json_pack("[O, O, s, s]", json_object_get(manifest, "rankfarm"),
                              json_object_get(manifest, "command"), hash_text(job->input, texts[0]),
                              hash_text(list, texts[1]));
    char *joined = json_dumps(parts, 0);
    if (joined)
        json_object_set_new(manifest, MEMBER,
                            json_string(hash_text(hash_bytes(bytes_of(joined), 0), texts[2])));
    free(joined);
    json_decref(parts);
}

bool provenance_is_same(const json_t *before, const json_t *manifest)
{
    return json_equal(json_object_get(before, MEMBER), json_object_get(manifest, MEMBER));
}
