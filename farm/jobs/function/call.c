#include "jobs/function/call.h"

#include "base/clock.h"
#include "base/container.h"

enum { ENOUGH_ROWS = 16 << 20 }; /* bytes */

static bool pass_question(struct handler *handler, struct master *master,
                          const struct inquiry *inquiry)
{
    (void)master;
    if (inquiry->topic != TOPIC_SESSION)
        return false;
    struct buffer *body = session_link_say(CONTAINER_OF(handler, struct call, handler)->link,
                                           POOL_QUESTION, (uint32_t)inquiry->asker.rank);
    put_word(body, inquiry->asker.serial);
    put_word(body, inquiry->task);
    buffer_add_bytes(body, inquiry->body);
    return true;
}

bool call_gather(struct call *call)
{
    struct session_link *link = call->link;
    for (; session_link_peek(link); link->has_message = false) {
        if (link->head.kind == POOL_NO_MORE)
            call->has_all_rows = true;
        else if (link->head.kind == POOL_ROWS_WAIT)
            call->rows_wait = true;
        else if (link->head.kind != POOL_ROWS || link->head.number != POOL_ANY_WORKER)
            return link->head.kind != POOL_CANCEL;
        else if (!row_queue_add(&call->rows, &link->body))
            return false;
    }
    return !link->gone;
}

enum supply call_take_row(struct call *call, uint64_t *index, struct row *row)
{
    const bool taken = row_queue_take(&call->rows, index, row);
    if (call->rows_wait && call->rows.bytes < ENOUGH_ROWS) {
        session_link_say(call->link, POOL_SEND_ROWS, 0);
        session_link_flush(call->link);
        call->rows_wait = false;
    }
    return taken ? SUPPLY_MORE : call->has_all_rows ? SUPPLY_ENDED : SUPPLY_LATER;
}

static void bind_rows(struct call *call, struct master *master)
{
    struct row_queue rows = {.positional = call->given.positional};
    if (!row_queue_add(&rows, &call->link->body))
        master_stop(master, RUN_REFUSED, "the master ran out of memory");
    uint64_t index;
    for (struct row row; row_queue_take(&rows, &index, &row);)
        master_bind(master, call->link->head.number - 1,
                    &(struct task){index, row.identity, 1, row.fields});
}

static void obey(struct call *call, struct master *master)
{
    const struct pool_head *head = &call->link->head;
    struct cursor body = cursor_on(buffer_bytes(&call->link->body));
    if (head->kind == POOL_ROWS) {
        bind_rows(call, master);
    } else if (head->kind == POOL_DROP) {
        master_cancel(master, cursor_word(&body));
    } else if (head->kind == POOL_INTERRUPT) {
        master_interrupt(master, cursor_word(&body));
    } else if (head->kind == POOL_ANSWER) {
        const struct asker asker = {(int)head->number, cursor_word(&body)};
        master_answer(master, asker, cursor_take(&body, body.left));
    }
}

static void converse(struct handler *handler, struct master *master)
{
    struct call *call = CONTAINER_OF(handler, struct call, handler);
    bool going;
    for (; (going = call_gather(call)) && call->link->has_message; call->link->has_message = false)
        obey(call, master);
    if (!going || call_is_late(call))
        master_stop(master, RUN_STOPPED, "the run was stopped");
    session_link_flush(call->link);
}

struct call call_open(struct session_link *link, struct cursor *body)
{
    struct call call = {{.hear = pass_question, .pause = converse, .next = &link->segments.handler},
                        .link = link};
    cursor_copy(body, &call.given, sizeof call.given);
    call.rows.positional = call.given.positional;
    return call;
}

bool call_is_late(const struct call *call)
{
    return call->given.deadline != 0 && clock_calendar() >= call->given.deadline;
}

struct buffer *call_tell_standing(const struct call *call, enum pool_kind kind, uint32_t number)
{
    struct buffer *body = session_link_say(call->link, kind, number);
    put_word(body, call->done);
    put_word(body, call->failed);
    return body;
}
