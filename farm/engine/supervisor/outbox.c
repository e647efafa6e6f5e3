#include "engine/supervisor/outbox.h"

#include "base/clock.h"

/* A report is due at this size, or at this age, which bounds the finished work that a killed run
 * loses. */
enum { REPORT_SIZE = 1 << 20 };
static const double report_age = 0.1;

void outbox_commit(struct outbox *outbox, size_t whole, bool urgent)
{
    if (whole == outbox->whole)
        return;
    if (urgent)
        outbox->due = 0;
    else if (outbox->whole == 0)
        outbox->due = clock_seconds() + report_age;
    outbox->whole = whole;
}

/* A record for which memory ran out must not count. */
static void commit_added(struct outbox *outbox, bool urgent)
{
    if (outbox->records.failed)
        outbox_drop_unfinished(outbox);
    outbox_commit(outbox, outbox->records.size, urgent);
}

void outbox_add(struct outbox *outbox, enum record_kind kind, struct bytes body)
{
    record_put(&outbox->records, kind, body, (struct bytes){0});
    commit_added(outbox, true);
}

void outbox_add_numbered(struct outbox *outbox, enum record_kind kind, uint64_t number,
                         struct bytes rest)
{
    record_put_numbered(&outbox->records, kind, number, rest);
    commit_added(outbox, kind != RECORD_OUTPUT);
}

void outbox_add_result(struct outbox *outbox, uint64_t task, const struct outcome *outcome)
{
    record_begin_result(&outbox->records, task, outcome);
    buffer_add_bytes(&outbox->records, outcome->value);
    commit_added(outbox, true);
}

void outbox_add_note(struct outbox *outbox, uint64_t task, enum topic topic, struct bytes body)
{
    record_begin_question(&outbox->records, RECORD_NOTE, &(struct question){0, task, topic, body});
    buffer_add_bytes(&outbox->records, body);
    commit_added(outbox, true);
}

bool outbox_is_full(const struct outbox *outbox)
{
    return outbox->whole >= REPORT_SIZE;
}

bool outbox_take(struct outbox *outbox, struct buffer *report)
{
    if (outbox->whole == 0 || (!outbox_is_full(outbox) && clock_seconds() < outbox->due))
        return false;
    struct buffer rest = *report;
    buffer_add_bytes(&rest, outbox_unfinished(outbox));
    rest.failed |= outbox->records.failed;
    *report = (struct buffer){outbox->records.data, outbox->whole, outbox->records.capacity, false};
    *outbox = (struct outbox){.records = rest};
    return true;
}

void outbox_clear(struct outbox *outbox)
{
    buffer_clear(&outbox->records);
    outbox->whole = 0;
}
