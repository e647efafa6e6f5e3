#include "cli/notices.h"

#include <stdlib.h>

#include "base/buffer.h"

static void put_value(struct buffer *into, const json_t *value)
{
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT) : NULL;
    buffer_add_text(into, json_is_string(value) ? json_string_value(value)
                          : text                ? text
                                                : "not given");
    free(text);
}

/* A setting whose name is one word has a flag; the others are phrases, as in "the function". */
static void put_change(struct buffer *into, const json_t *change)
{
    const char *what = member_text(change, "what");
    const char *name = member_text(change, "name");
    const char *member = member_text(change, "member");
    const bool missing = strcmp(what, "missing") == 0;
    if (missing || strcmp(what, "sourced") == 0) {
        buffer_printf(into, "the sourced file %s %s", name, missing ? "went missing" : "changed");
    } else if (strcmp(what, "script") == 0 || strchr(name, ' ')) {
        buffer_printf(into, "%s changed", name);
    } else {
        buffer_printf(into, "--%s%s%s changed (was ", strcmp(name, "levels") == 0 ? "level" : name,
                      *member ? " " : "", member);
        put_value(into, json_object_get(change, "was"));
        buffer_add_text(into, ", now ");
        put_value(into, json_object_get(change, "now"));
        buffer_add_text(into, ")");
    }
}

struct error notices_word_changes(const json_t *changes)
{
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(changes); i++) {
        buffer_add_text(&text, i > 0 ? ", " : "");
        put_change(&text, json_array_get(changes, i));
    }
    struct error words;
    error_set(&words, "%.1000s", buffer_text(&text));
    buffer_free(&text);
    return words;
}

struct error notices_word(const struct notice *notice)
{
    struct error words = notice->words;
    const char *folder = notice->folder;
    switch (notice->kind) {
    case NOTICE_PLAIN:
        break;
    case NOTICE_WARNING:
        error_set(&words, "warning: %.2000s", notice->words.text);
        break;
    case NOTICE_FOREIGN_FILES:
        error_set(&words,
                  "%s holds files that rankfarm did not make, so it is left alone; use another -o",
                  folder);
        break;
    case NOTICE_OTHER_KIND:
        error_set(&words,
                  "%s holds the results of another kind of command; use --fresh to start again, "
                  "or another -o",
                  folder);
        break;
    case NOTICE_CHANGED:
        error_set(&words,
                  "%s since %s was started; use --fresh to start again, --keep-results to go on "
                  "with the results so far, or another -o",
                  notices_word_changes(notice->changes).text, folder);
        break;
    case NOTICE_KEPT:
        error_set(&words, "%s; the results so far are kept, and run.json records that",
                  notices_word_changes(notice->changes).text);
        break;
    case NOTICE_ONLY_FAILED:
        error_set(&words,
                  "nothing is left to run in %s; --retry-failed runs the failed tasks again",
                  folder);
        break;
    case NOTICE_IN_USE:
        error_set(&words,
                  "%s is in use by another run (%.300s); add --join to work beside it, wait for it "
                  "to end, or use another -o",
                  folder, notice->words.text);
        break;
    case NOTICE_OLD_RUN:
        error_set(&words,
                  "%s is in use by another run (%.300s) of rankfarm 0.1.0, which --join cannot "
                  "work beside; wait for it to end, or use another -o",
                  folder, notice->words.text);
        break;
    case NOTICE_CANNOT_JOIN:
        error_set(&words,
                  "cannot join %s: %s since the jobs that are on it started; give the same command "
                  "and files as they had, wait for them to end, or use another -o",
                  folder, notices_word_changes(notice->changes).text);
        break;
    case NOTICE_NOT_ALONE:
        error_set(&words,
                  "cannot join %s with --%.100s, which would undo the work of the jobs that are on "
                  "it; leave it out, or wait for them to end",
                  folder, notice->words.text);
        break;
    }
    return words;
}
