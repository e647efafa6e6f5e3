#include "jobs/function/folder_call.h"

#include <unistd.h>

#include "base/clock.h"
#include "jobs/function/function_job.h"

static const double progress_interval = 0.05;

struct watcher {
    struct observer observer;
    struct call *call;
    double due;
};

/* An observer's `note` is given no observer. */
static struct session_link *noted_link;

static void note(const struct notice *notice)
{
    notice_put(session_link_say(noted_link, POOL_NOTE, 0), notice);
    session_link_flush(noted_link);
}

static bool may_wait(struct observer *observer)
{
    struct call *call = ((struct watcher *)observer)->call;
    session_link_flush(call->link);
    return call_gather(call) && !call_is_late(call);
}

static bool watch(struct observer *observer, const struct ledger *ledger)
{
    struct watcher *watcher = (struct watcher *)observer;
    struct call *call = watcher->call;
    call->done = ledger->tasks - (ledger->round.planned - ledger->round_entries);
    call->failed = ledger_failures(ledger);
    if (clock_seconds() < watcher->due)
        return true;
    watcher->due = clock_seconds() + progress_interval;
    if (session_link_unsent(call->link) == 0)
        call_tell_standing(call, POOL_PROGRESS, 0);
    return may_wait(observer);
}

static const char *next_text(struct cursor *body)
{
    const struct bytes text = cursor_counted(body);
    return text.size > 0 && text.data[text.size - 1] == '\0' ? (const char *)text.data : "";
}

/* The layout's arrays are in the two buffers. */
static struct layout read_layout(struct cursor *body, struct buffer *labels, struct buffer *names)
{
    struct layout layout = {.shown = cursor_count(body)};
    layout.label_count = cursor_count(body);
    for (size_t i = 0; i < layout.label_count; i++)
        buffer_add(labels, &(size_t){cursor_count(body)}, sizeof(size_t));
    layout.field_count = cursor_count(body);
    for (size_t i = 0; i < layout.field_count; i++)
        buffer_add(names, &(const char *){next_text(body)}, sizeof(const char *));
    layout.labels = (const size_t *)labels->data;
    layout.names = (const char *const *)names->data;
    return layout;
}

static enum run_status update(rankfarm_farm *farm, struct call *call, struct cursor body,
                              const struct layout *layout, const struct folder_context *context,
                              struct notice *why)
{
    const struct pool_call *given = &call->given;
    const char *working_folder = next_text(&body);
    const char *folder = next_text(&body);
    if (chdir(working_folder) != 0)
        return error_system(&why->words, "cannot enter %s", working_folder), RUN_REFUSED;
    json_t *settings = json_object();
    for (const char *name; *(name = next_text(&body));)
        json_object_set_new(settings, name, text_to_json(next_text(&body)));
    struct buffer rerun = {0};
    for (const char *condition; *(condition = next_text(&body));)
        buffer_add(&rerun, &condition, sizeof condition);

    struct function_job function = {
        {.kind = &function_kind}, {body.at, body.left}, settings, layout, call};
    struct watcher watcher = {
        {.watch = watch, .may_wait = may_wait, .note = note, .word_changes = context->word_changes},
        call,
        clock_seconds() + progress_interval};
    noted_link = call->link;
    struct run_request request = {.folder = folder,
                                  .job = &function.job,
                                  .kinds = context->kinds,
                                  .plan = {.job = {.seed = given->seed,
                                                   .timeout = given->timeout,
                                                   .memory = given->memory,
                                                   .retries = given->retries},
                                           .retry_failed = given->retry_failed,
                                           .max_failures = given->max_failures,
                                           .observer = &watcher.observer,
                                           .handlers = &call->handler,
                                           .wake = &call->link->events},
                                  .seed_given = given->seed_given,
                                  .reps = given->reps,
                                  .about = context->about,
                                  .threads = context->threads,
                                  .fresh = given->fresh,
                                  .keep_results = given->keep_results,
                                  .rerun = (const char *const *)rerun.data,
                                  .rerun_count = rerun.size / sizeof(const char *),
                                  .join = given->join,
                                  .stays = true,
                                  .quiet = given->quiet};
    const bool listed = !rerun.failed || error_memory(&why->words);
    const enum run_status status = listed ? rundir_update(farm, &request, why) : RUN_REFUSED;
    buffer_free(&rerun);
    json_decref(settings);
    return status;
}

enum run_status folder_call_run(rankfarm_farm *farm, struct call *call, struct cursor body,
                                const struct folder_context *context, struct notice *why)
{
    struct buffer labels = {0};
    struct buffer names = {0};
    struct layout layout = read_layout(&body, &labels, &names);
    layout.positional = call->given.positional;
    enum run_status status = RUN_REFUSED;
    if (labels.failed || names.failed)
        error_memory(&why->words);
    else
        status = update(farm, call, body, &layout, context, why);
    buffer_free(&labels);
    buffer_free(&names);
    return status;
}
