#include "rundir/code_handler.h"

#include "base/container.h"
#include "rundir/inputs.h"
#include "rundir/sourced.h"

/* "" at the end of the body. */
static const char *next_text(struct cursor *body)
{
    const char *text = (const char *)body->at;
    const size_t length = body->left > 0 ? strnlen(text, body->left) : 0;
    return length < body->left ? (cursor_take(body, length + 1), text) : "";
}

/* Every interpreter says the same things. */
static bool is_news(struct code_handler *code, const char *first, const char *second)
{
    struct error key;
    error_set(&key, "%s %s", first, second);
    return !json_object_get(code->heard, key.text) &&
           json_object_set_new_nocheck(code->heard, key.text, json_true()) == 0;
}

static bool send_copy(const struct code_handler *code, struct master *master, struct asker asker,
                      struct cursor body, struct error *error)
{
    const char *name = next_text(&body);
    const json_t *item = sourced_find(code->run->manifest, sourced_path(name, next_text(&body)));
    struct buffer answer = {0};
    buffer_add_byte(&answer, 0);
    const bool ok = !item || file_read(sourced_copy(code->run->folder, item).text, &answer, error);
    if (ok)
        master_answer(master, asker, item ? buffer_bytes(&answer) : (struct bytes){0});
    buffer_free(&answer);
    return ok;
}

static bool see_inputs(struct code_handler *code, struct cursor body, struct error *error)
{
    json_t *manifest = code->run->manifest;
    const size_t known = json_array_size(json_object_get(manifest, "inputs"));
    json_t *changes = json_array();
    for (const char *kind; *(kind = next_text(&body));) {
        const char *name = next_text(&body);
        const char *detail = next_text(&body);
        if (strcmp(kind, "file") == 0)
            inputs_see_file(manifest, sourced_path(name, detail), changes);
        else if (is_news(code, name, detail))
            inputs_see_package(manifest, name, detail, changes);
    }
    inputs_warn(manifest, changes, code->run->folder, code->note);
    json_decref(changes);
    return json_array_size(json_object_get(manifest, "inputs")) == known ||
           manifest_amend(code->run, error);
}

static void pass_remark(struct code_handler *code, struct cursor body)
{
    struct notice notice = {0};
    error_set(&notice.words, "%s", next_text(&body));
    if (is_news(code, notice.words.text, ""))
        code->note(&notice);
}

static bool hear(struct handler *handler, struct master *master, const struct inquiry *inquiry)
{
    struct code_handler *code = CONTAINER_OF(handler, struct code_handler, handler);
    const struct cursor body = cursor_on(inquiry->body);
    struct error error;
    bool ok = true;
    if (inquiry->topic == TOPIC_SOURCE)
        ok = send_copy(code, master, inquiry->asker, body, &error);
    else if (inquiry->topic == TOPIC_INPUTS)
        ok = see_inputs(code, body, &error);
    else if (inquiry->topic == TOPIC_REMARK)
        pass_remark(code, body);
    else
        return false;
    if (!ok)
        master_stop(master, RUN_BROKEN, error.text);
    return true;
}

struct code_handler code_handler_open(const struct rundir *run,
                                      void (*note)(const struct notice *notice),
                                      struct handler *next)
{
    return (struct code_handler){{.hear = hear, .next = next}, run, note, json_object()};
}

void code_handler_close(struct code_handler *code)
{
    json_decref(code->heard);
}
