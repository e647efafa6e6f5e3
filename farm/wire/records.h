#ifndef WIRE_RECORDS_H
#define WIRE_RECORDS_H

/* What travels between the master, a rank and its interpreter. A batch is tasks, one after
 * another. A report is records, each a kind, a size and a body. Both ends are one build, so these
 * formats have no version. */

#include "wire/cursor.h"
#include "wire/topics.h"

/* The journal stores these numbers. */
enum task_status { TASK_PENDING, TASK_OK, TASK_ERROR, TASK_TIMEOUT, TASK_CRASH, TASK_STATUSES };

const char *task_status_name(enum task_status status);

#define NO_TASK UINT64_MAX

struct task {
    uint64_t id;
    struct hash identity;
    uint64_t rep;
    struct bytes fields; /* values, one after another */
};

static inline void task_put(struct buffer *batch, const struct task *task)
{
    put_count(batch, task->id);
    put_hash(batch, task->identity);
    put_count(batch, task->rep);
    put_counted(batch, task->fields);
}

static inline bool task_read(struct cursor *batch, struct task *task)
{
    task->id = cursor_count(batch);
    task->identity = cursor_hash(batch);
    task->rep = cursor_count(batch);
    task->fields = cursor_counted(batch);
    return !batch->bad;
}

/* Steps over up to `count` tasks and returns their bytes. */
struct bytes task_skip(struct cursor *batch, uint64_t count);

/* How a task ended. */
struct outcome {
    enum task_status status;
    uint32_t attempts;
    uint32_t warnings;
    int64_t started; /* nanoseconds since 1970, by its host's clock */
    int64_t nanoseconds;
    struct bytes message; /* the cause of a failure, or else the first warning */
    struct bytes value;   /* one value, or empty; an R error leaves its condition here */
};

enum { OUTCOME_HEAD_MOST = 64 };

/* An outcome is its head, its message and its value. The parts are apart so that a large value
 * need not be copied. `head` must have room for OUTCOME_HEAD_MOST more bytes. */
void outcome_put_head(struct buffer *head, const struct outcome *outcome);

/* Takes all that is left of the cursor. */
bool outcome_read(struct cursor *cursor, struct outcome *outcome);

enum record_kind {
    RECORD_RESULT,    /* a task's id and its outcome */
    RECORD_OUTPUT,    /* a task's id, or NO_TASK for start-up, and text */
    RECORD_SOURCED,   /* the counted name and the counted path of a file, and its content */
    RECORD_FAILED,    /* why the job cannot run */
    RECORD_RETURNED,  /* the answer to a recall: a count and that many tasks */
    RECORD_STOP,      /* this rank was told to stop */
    RECORD_HALTED,    /* the answer to a halt */
    RECORD_QUESTION,  /* a struct question, whose interpreter waits for the answer */
    RECORD_NOTE,      /* a struct question that wants no answer */
    RECORD_CANCELLED, /* a task's id; it stands in for that task's result */
    RECORD_KINDS,
};

struct record {
    enum record_kind kind;
    struct bytes body;
};

static inline void record_begin(struct buffer *report, enum record_kind kind, size_t size)
{
    buffer_add_byte(report, (uint8_t)kind);
    put_count(report, size);
}

/* A body of `head` and then `rest`. */
void record_put(struct buffer *report, enum record_kind kind, struct bytes head, struct bytes rest);

/* A body of a count and then `rest`. */
void record_put_numbered(struct buffer *report, enum record_kind kind, uint64_t number,
                         struct bytes rest);

/* A result up to its value, which the caller appends. */
void record_begin_result(struct buffer *report, uint64_t id, const struct outcome *outcome);

/* False at the end, and with `bad` set if the record is not whole. */
static inline bool record_read(struct cursor *report, struct record *record)
{
    if (report->left == 0)
        return false;
    const uint8_t kind = cursor_byte(report);
    record->kind = (enum record_kind)kind;
    record->body = cursor_counted(report);
    return kind < RECORD_KINDS ? !report->bad : cursor_fail(report);
}

struct question {
    uint64_t serial; /* which its answer must quote; 0 in a note */
    uint64_t task;   /* its id, or NO_TASK in a job's set-up */
    enum topic topic;
    struct bytes body;
};

/* A question or a note up to its body, which the caller appends. */
void record_begin_question(struct buffer *report, enum record_kind kind,
                           const struct question *question);

bool question_read(struct bytes record_body, struct question *question);

/* Of the body of a TOPIC_CHECKPOINT; 0 if it is empty. */
static inline uint64_t checkpoint_number(struct bytes checkpoint)
{
    struct cursor body = cursor_on(checkpoint);
    return cursor_count(&body);
}

/* A job is its rules and its set-up, a value that tells the interpreter what to run. */
struct rules {
    int64_t seed;
    double timeout;   /* seconds; 0 for none */
    uint64_t memory;  /* bytes; 0 for no limit */
    uint64_t recycle; /* tasks; 0 for never */
    uint64_t retries;
};

#endif
