#include "host/solo.h"

enum news { NO_NEWS, GOT_RESULT, GOT_FAILURE };

static enum news read_report(struct solo *solo, struct outcome *outcome, struct error *error)
{
    struct cursor report = cursor_on(buffer_bytes(&solo->report));
    for (struct record record; record_read(&report, &record);) {
        struct cursor body = cursor_on(record.body);
        if (record.kind == RECORD_FAILED)
            return error_set(error, "%.*s", BYTES_ARGS(record.body)), GOT_FAILURE;
        cursor_count(&body);
        if (record.kind == RECORD_OUTPUT)
            buffer_add_bytes(&solo->output, cursor_take(&body, body.left));
        if (record.kind == RECORD_RESULT && outcome_read(&body, outcome))
            return GOT_RESULT;
    }
    return NO_NEWS;
}

/* Waits for a result or, if `until_ready`, for the end of the set-up. */
static bool await(struct solo *solo, bool until_ready, struct outcome *outcome, struct error *error)
{
    for (;; host_wait(solo->host, 1)) {
        host_step(solo->host);
        buffer_clear(&solo->report);
        const enum news news = host_take_report(solo->host, &solo->report)
                                   ? read_report(solo, outcome, error)
                                   : NO_NEWS;
        if (news != NO_NEWS)
            return news == GOT_RESULT;
        if (until_ready && host_is_ready(solo->host))
            return true;
    }
}

bool solo_open(struct solo *solo, const struct host_options *options, const struct rules *rules,
               struct bytes setup, struct error *error)
{
    struct outcome none;
    *solo = (struct solo){host_new(options), *rules, setup, {0}, {0}};
    if (!solo->host)
        return error_memory(error);
    host_begin(solo->host, rules, setup);
    return await(solo, true, &none, error);
}

bool solo_run(struct solo *solo, const struct task *task, struct outcome *outcome,
              struct error *error)
{
    struct buffer batch = {0};
    task_put(&batch, task);
    buffer_clear(&solo->output);
    host_add(solo->host, &batch, 1);
    if (await(solo, false, outcome, error))
        return true;
    host_end(solo->host); /* so that the next call tries afresh */
    host_begin(solo->host, &solo->rules, solo->setup);
    return false;
}

void solo_close(struct solo *solo)
{
    host_free(solo->host);
    buffer_free(&solo->report);
    buffer_free(&solo->output);
}
