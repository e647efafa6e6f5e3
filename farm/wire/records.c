#include "wire/records.h"

const char *task_status_name(enum task_status status)
{
    static const char *const names[] = {"pending", "ok", "error", "timeout", "crash"};
    return names[status];
}

struct bytes task_skip(struct cursor *batch, uint64_t count)
{
    const struct cursor start = *batch;
    struct task task;
    for (; count > 0 && batch->left > 0; count--)
        task_read(batch, &task);
    return (struct bytes){start.at, start.left - batch->left};
}

void outcome_put_head(struct buffer *head, const struct outcome *outcome)
{
    buffer_add_byte(head, (uint8_t)outcome->status);
    put_count(head, outcome->attempts);
    put_count(head, outcome->warnings);
    put_word(head, (uint64_t)outcome->started);
    put_count(head, (uint64_t)outcome->nanoseconds);
    put_count(head, outcome->message.size);
}

bool outcome_read(struct cursor *cursor, struct outcome *outcome)
{
    const uint8_t status = cursor_byte(cursor);
    outcome->status = (enum task_status)status;
    outcome->attempts = (uint32_t)cursor_count(cursor);
    outcome->warnings = (uint32_t)cursor_count(cursor);
    /* Below 2^62 each, so that their sum cannot overflow. */
    outcome->started = (int64_t)(cursor_word(cursor) & (UINT64_MAX >> 2));
    outcome->nanoseconds = (int64_t)(cursor_count(cursor) & (UINT64_MAX >> 2));
    outcome->message = cursor_counted(cursor);
    outcome->value = cursor_take(cursor, cursor->left);
    return !cursor->bad && status != TASK_PENDING && status < TASK_STATUSES;
}

void record_put(struct buffer *report, enum record_kind kind, struct bytes head, struct bytes rest)
{
    record_begin(report, kind, head.size + rest.size);
    buffer_add_bytes(report, head);
    buffer_add_bytes(report, rest);
}

void record_put_numbered(struct buffer *report, enum record_kind kind, uint64_t number,
                         struct bytes rest)
{
    uint8_t room[16];
    struct buffer head = {room, 0, sizeof room, false};
    put_count(&head, number);
    record_put(report, kind, buffer_bytes(&head), rest);
}

void record_begin_result(struct buffer *report, uint64_t id, const struct outcome *outcome)
{
    uint8_t room[16 + OUTCOME_HEAD_MOST];
    struct buffer head = {room, 0, sizeof room, false};
    put_count(&head, id);
    outcome_put_head(&head, outcome);
    record_begin(report, RECORD_RESULT, head.size + outcome->message.size + outcome->value.size);
    buffer_add_bytes(report, buffer_bytes(&head));
    buffer_add_bytes(report, outcome->message);
}

void record_begin_question(struct buffer *report, enum record_kind kind,
                           const struct question *question)
{
    uint8_t room[32];
    struct buffer head = {room, 0, sizeof room, false};
    put_count(&head, question->serial);
    put_count(&head, question->task);
    buffer_add_byte(&head, (uint8_t)question->topic);
    record_begin(report, kind, head.size + question->body.size);
    buffer_add_bytes(report, buffer_bytes(&head));
}

bool question_read(struct bytes record_body, struct question *question)
{
    struct cursor cursor = cursor_on(record_body);
    question->serial = cursor_count(&cursor);
    question->task = cursor_count(&cursor);
    const uint8_t topic = cursor_byte(&cursor);
    question->topic = (enum topic)topic;
    question->body = cursor_take(&cursor, cursor.left);
    return !cursor.bad && topic < TOPICS;
}
