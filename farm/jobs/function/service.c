#include "jobs/function/service.h"

#include "base/clock.h"
#include "jobs/function/stream_call.h"

static const double last_words_seconds = 10;

/* False if the pool cannot go on. */
static bool run_call(rankfarm_farm *farm, struct session_link *link,
                     const struct folder_context *context)
{
    struct buffer request = link->body;
    link->body = (struct buffer){0};
    struct cursor body = cursor_on(buffer_bytes(&request));
    struct call call = call_open(link, &body);
    struct notice why = {0};
    error_set(&why.words, "the run was stopped");
    const enum run_status status =
        call.given.has_folder
            ? folder_call_run(farm, &call, body, context, &why)
            : stream_call_run(farm, &call, cursor_take(&body, body.left), &why.words);
    struct buffer *end = call_tell_standing(&call, POOL_END, status);
    if (status != RUN_DONE)
        notice_put(end, &why);
    session_link_flush(link);
    json_decref(why.changes);
    row_queue_free(&call.rows);
    buffer_free(&request);
    return status != RUN_BROKEN;
}

void service_run(rankfarm_farm *farm, int socket, const struct folder_context *context,
                 const volatile sig_atomic_t *stop)
{
    struct session_link link = session_link_on(socket);
    session_link_say(&link, POOL_READY, (uint32_t)rankfarm_farm_workers(farm));
    for (bool going = true; going && !link.gone && !*stop;) {
        session_link_wait(&link, 0.5);
        if (session_link_peek(&link)) {
            link.has_message = false;
            going = link.head.kind != POOL_CALL || run_call(farm, &link, context);
        }
    }
    for (const double end = clock_seconds() + last_words_seconds;
         !link.gone && session_link_unsent(&link) > 0 && clock_seconds() < end;) {
        clock_sleep(0.001);
        session_link_flush(&link);
    }
    session_link_free(&link);
}
