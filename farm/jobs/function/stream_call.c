#include "jobs/function/stream_call.h"

#include "base/container.h"
#include "rundir/notice.h"

/* No task is given out while the session is this far behind with its reading. */
enum { MOST_UNREAD = 4 << 20 };

struct stream {
    struct task_source source;
    struct task_sink sink;
    struct call *call;
    uint64_t reps;
    uint64_t rep; /* of the latest task */
    uint64_t index;
    struct row row;
};

static enum supply next_task(struct task_source *source, struct task *task)
{
    struct stream *stream = CONTAINER_OF(source, struct stream, source);
    struct call *call = stream->call;
    if (session_link_unsent(call->link) > MOST_UNREAD)
        return SUPPLY_LATER;
    if (stream->rep == stream->reps) {
        const enum supply supply = call_take_row(call, &stream->index, &stream->row);
        if (supply != SUPPLY_MORE)
            return supply;
        stream->rep = 0;
    }
    const uint64_t id = stream->index * stream->reps + stream->rep++;
    *task = (struct task){id, stream->row.identity, stream->rep, stream->row.fields};
    return SUPPLY_MORE;
}

static struct call *call_of(struct task_sink *sink)
{
    return CONTAINER_OF(sink, struct stream, sink)->call;
}

static bool has_too_many_failures(const struct call *call)
{
    return call->given.max_failures > 0 && call->failed >= call->given.max_failures;
}

static bool send_result(struct task_sink *sink, const struct result *result)
{
    struct call *call = call_of(sink);
    struct buffer *report = session_link_report(call->link);
    record_begin_result(report, result->id, &result->outcome);
    buffer_add_bytes(report, result->outcome.value);
    call->done++;
    call->failed += result->outcome.status != TASK_OK;
    return !has_too_many_failures(call);
}

static bool send_cancelled(struct task_sink *sink, uint64_t id)
{
    record_put_numbered(session_link_report(call_of(sink)->link), RECORD_CANCELLED, id,
                        (struct bytes){0});
    return true;
}

static bool send_output(struct task_sink *sink, uint64_t id, int rank, struct bytes lines)
{
    const uint64_t head[] = {id, (uint64_t)rank};
    if (lines.size > 0)
        record_put(session_link_report(call_of(sink)->link), RECORD_OUTPUT,
                   (struct bytes){(const uint8_t *)head, sizeof head}, lines);
    return true;
}

static void send_reminder(struct task_sink *sink, const char *words)
{
    struct notice notice = {0};
    error_set(&notice.words, "%s", words);
    notice_put(session_link_say(call_of(sink)->link, POOL_NOTE, 0), &notice);
}

enum run_status stream_call_run(rankfarm_farm *farm, struct call *call, struct bytes setup,
                                struct error *error)
{
    const struct pool_call *given = &call->given;
    const struct rules rules = {.seed = given->seed,
                                .timeout = given->timeout,
                                .memory = given->memory,
                                .retries = given->retries};
    const uint64_t reps = given->reps > 0 ? given->reps : 1;
    struct stream stream = {{.next = next_task},
                            {.result = send_result,
                             .cancelled = send_cancelled,
                             .output = send_output,
                             .remind = send_reminder,
                             .wake = &call->link->events,
                             .handlers = &call->handler},
                            call,
                            reps,
                            .rep = reps};
    /* With its first rows at hand, a call starts on rank 0's worker, which answers soonest. */
    call_gather(call);
    const enum run_status status =
        master_run(farm, &rules, setup, &stream.source, &stream.sink, error);
    return status == RUN_STOPPED && has_too_many_failures(call) ? RUN_FAILURES : status;
}
