#include "rundir/notice.h"

#include <stdlib.h>

#include "wire/value.h"

static void put_change(struct buffer *into, const json_t *change)
{
    static const char *const names[] = {"what", "name", "member", "was", "now"};
    const size_t count = sizeof names / sizeof *names;
    value_begin(into, VALUE_LIST, count, true);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_object_get(change, names[i]);
        char *spelled = item ? json_dumps(item, JSON_ENCODE_ANY | JSON_COMPACT) : NULL;
        value_put_text(into, bytes_of(json_is_string(item) ? json_string_value(item) : spelled));
        free(spelled);
    }
    value_end_named(into, names, count);
}

void notice_put(struct buffer *into, const struct notice *notice)
{
    static const char *const kinds[] = {[NOTICE_PLAIN] = "plain",
                                        [NOTICE_WARNING] = "warning",
                                        [NOTICE_FOREIGN_FILES] = "foreign_files",
                                        [NOTICE_OTHER_KIND] = "other_kind",
                                        [NOTICE_CHANGED] = "changed",
                                        [NOTICE_KEPT] = "kept",
                                        [NOTICE_ONLY_FAILED] = "only_failed",
                                        [NOTICE_IN_USE] = "in_use",
                                        [NOTICE_OLD_RUN] = "old_run",
                                        [NOTICE_CANNOT_JOIN] = "cannot_join",
                                        [NOTICE_NOT_ALONE] = "not_alone"};
    static const char *const names[] = {"kind", "words", "folder", "changes"};
    const size_t count = sizeof names / sizeof *names;
    value_begin(into, VALUE_LIST, count, true);
    value_put_text(into, bytes_of(kinds[notice->kind]));
    value_put_text(into, bytes_of(notice->words.text));
    value_put_text(into, bytes_of(notice->folder));
    value_begin(into, VALUE_LIST, json_array_size(notice->changes), false);
    for (size_t i = 0; i < json_array_size(notice->changes); i++)
        put_change(into, json_array_get(notice->changes, i));
    value_end_named(into, names, count);
}
