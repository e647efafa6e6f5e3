#include "engine/direct.h"

enum news { NO_NEWS, GOT_RESULT, GOT_FAILURE };

static enum news read_report(struct direct *direct, struct outcome *outcome, struct error *error)
{
    struct cursor report = cursor_on(buffer_bytes(&direct->report));
    for (struct record record; record_read(&report, &record);) {
        struct cursor body = cursor_on(record.body);
        if (record.kind == RECORD_FAILED)
            return error_set(error, "%.*s", BYTES_ARGS(record.body)), GOT_FAILURE;
        struct question question;
        if (record.kind == RECORD_QUESTION && question_read(record.body, &question))
            supervisor_answer(direct->supervisor, question.serial, (struct bytes){0});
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
        const enum news news = supervisor_take_report(direct->supervisor, &direct->report)
                                   ? read_report(direct, outcome, error)
                                   : NO_NEWS;
        if (news != NO_NEWS)
            return news == GOT_RESULT;
        if (until_ready && supervisor_is_ready(direct->supervisor))
            return true;
    }
}

bool direct_open(struct direct *direct, const struct supervisor_options *options,
                 const struct rules *rules, struct bytes setup, struct error *error)
{
    struct outcome none;
    *direct = (struct direct){supervisor_new(options), *rules, setup, {0}, {0}};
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
