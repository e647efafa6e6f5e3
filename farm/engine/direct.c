#include "engine/direct.h"

enum news { NO_NEWS, GOT_RESULT, GOT_FAILURE };

static enum news read_report(struct direct *direct, struct outcome *outcome, struct error *reminder,
                             struct error *error)
{
    struct cursor report = cursor_on(buffer_bytes(&direct->report));
    for (struct record record; record_read(&report, &record);) {
        struct cursor body = cursor_on(record.body);
        if (record.kind == RECORD_FAILED)
            return error_set(error, "%.*s", BYTES_ARGS(record.body)), GOT_FAILURE;
        struct question question;
        if (record.kind == RECORD_QUESTION && question_read(record.body, &question))
            supervisor_answer(direct->supervisor, question.serial, (struct bytes){0});
        if (record.kind == RECORD_NOTE && question_read(record.body, &question) &&
            question.topic == TOPIC_SLOW_START)
            error_set(reminder, "still waiting for the interpreter, which %.*s",
                      BYTES_ARGS(question.body));
        cursor_count(&body);
        if (record.kind == RECORD_OUTPUT)
            buffer_add_bytes(&direct->output, cursor_take(&body, body.left));
        if (record.kind == RECORD_RESULT && outcome_read(&body, outcome))
            return GOT_RESULT;
    }
    return NO_NEWS;
}

/* Waits for a result or, if `until_ready`, for the end of the set-up. */
static bool await(struct direct *direct, bool until_ready, struct outcome *outcome,
                  struct error *error)
{
    for (;; supervisor_wait(direct->supervisor, 1, NULL)) {
        supervisor_step(direct->supervisor);
        buffer_clear(&direct->report);
        struct error reminder;
        reminder.text[0] = '\0';
        const enum news news = supervisor_take_report(direct->supervisor, &direct->report)
                                   ? read_report(direct, outcome, &reminder, error)
                                   : NO_NEWS;
        if (news != NO_NEWS)
            return news == GOT_RESULT;
        if (until_ready && supervisor_is_ready(direct->supervisor))
            return true;
        struct direct_watcher *watcher = direct->watcher;
        if (watcher && !watcher->watch(watcher, reminder.text[0] ? reminder.text : NULL))
            return error_set(error, "stopped while waiting for the interpreter");
    }
}

bool direct_open(struct direct *direct, const struct supervisor_options *options,
                 const struct rules *rules, struct bytes setup, struct direct_watcher *watcher,
                 struct error *error)
{
    struct outcome none;
    *direct = (struct direct){watcher, supervisor_new(options), *rules, setup, {0}, {0}};
    if (!direct->supervisor)
        return error_memory(error);
    supervisor_begin(direct->supervisor, rules, setup);
    return await(direct, true, &none, error);
}

bool direct_run(struct direct *direct, const struct task *task, struct outcome *outcome,
                struct error *error)
{
    struct buffer batch = {0};
    task_put(&batch, task);
    buffer_clear(&direct->output);
    supervisor_add(direct->supervisor, &batch, 1);
    if (await(direct, false, outcome, error))
        return true;
    supervisor_end(direct->supervisor); /* so that the next call tries afresh */
    supervisor_begin(direct->supervisor, &direct->rules, direct->setup);
    return false;
}

void direct_close(struct direct *direct)
{
    supervisor_free(direct->supervisor);
    buffer_free(&direct->report);
    buffer_free(&direct->output);
}
