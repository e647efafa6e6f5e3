#include "engine/supervisor/interpreter.h"

#include <math.h>

#include "base/clock.h"
#include "base/units.h"

/* A supervisor looks at least twice in this time. After a longer gap it must assume that the whole
 * job was suspended, since a frozen cgroup, for one, gets no signal that would say so. */
static const double longest_tick = 0.1;

static const double memory_interval = 0.02;
static const double first_progress = 0.2, progress_interval = 1;

bool interpreter_start(struct interpreter *interpreter, const struct supervisor_options *options,
                       struct error *error)
{
    *interpreter = (struct interpreter){.task = NO_TASK, .looked = clock_seconds()};
    int output;
    if (!process_start(&interpreter->process, options, &output, error))
        return false;
    capture_open(&interpreter->capture, output);
    return true;
}

void interpreter_give_job(struct interpreter *interpreter, const struct rules *rules,
                          struct bytes setup, uint64_t lockstep)
{
    const struct frame frame = {FRAME_JOB, .rules = *rules,
                                .given = (int64_t)(clock_calendar() * 1e9), .lockstep = lockstep};
    feed_add_job(&interpreter->feed, frame, setup);
    interpreter->jobs++;
}

static void send_frames(struct interpreter *interpreter)
{
    if (feed_send(&interpreter->feed, interpreter->process.socket))
        interpreter->quiet_seconds = 0;
}

void interpreter_answer(struct interpreter *interpreter, uint64_t serial, struct bytes answer)
{
    if (serial == 0 || serial != interpreter->question)
        return;
    interpreter->question = 0;
    feed_add(&interpreter->feed, (struct frame){.kind = FRAME_ANSWER}, answer);
    send_frames(interpreter);
}

void interpreter_feed(struct interpreter *interpreter, struct batches *batches)
{
    batches_offer(batches, interpreter->process.channel, &interpreter->feed);
    send_frames(interpreter);
}

/* False if it comes from a task that cannot be running. */
static bool accept_question(struct interpreter *interpreter, struct batches *batches,
                            const struct question *question)
{
    if (question->serial != 0)
        interpreter->question = question->serial;
    if (question->task == NO_TASK)
        return true;
    if (question->task != batches_first_id(batches))
        return false;
    const struct bytes checkpoint = buffer_bytes(&batches->held[0].attempts.checkpoint);
    if (question->topic == TOPIC_CHECKPOINT)
        batches_keep_checkpoint(batches, question->body);
    else if (question->topic == TOPIC_RESTORE && checkpoint.size > 0)
        interpreter_answer(interpreter, question->serial, checkpoint);
    return true;
}

/* False if no sound interpreter would have sent it. Sets `urgent` if the master has something to do
 * at once. */
static bool accept_record(struct interpreter *interpreter, struct batches *batches,
                          const struct record *record, bool *urgent)
{
    struct cursor body = cursor_on(record->body);
    struct question question;
    struct outcome outcome;
    switch (record->kind) {
    case RECORD_RESULT: {
        const uint64_t id = cursor_count(&body);
        const bool expected = outcome_read(&body, &outcome) && batches_finish(batches, id);
        interpreter->results += expected;
        return expected;
    }
    case RECORD_QUESTION:
    case RECORD_NOTE:
        if (!question_read(record->body, &question))
            return false;
        *urgent |= question.topic != TOPIC_STARTED;
        return accept_question(interpreter, batches, &question);
    case RECORD_FAILED:
        *urgent = interpreter->refused = true;
        return true;
    default:
        return record->kind == RECORD_OUTPUT || record->kind == RECORD_SOURCED;
    }
}

/* A report is also urgent at the end of a batch. */
static void accept_records(struct interpreter *interpreter, struct batches *batches,
                           struct outbox *outbox)
{
    struct cursor cursor = cursor_on(outbox_unfinished(outbox));
    const size_t batches_before = batches->count;
    size_t left = cursor.left;
    bool urgent = false;
    for (struct record record; left > 0; left = cursor.left) {
        const bool known = *cursor.at < RECORD_KINDS;
        const bool whole = record_read(&cursor, &record);
        interpreter->damaged =
            !known || (whole && !accept_record(interpreter, batches, &record, &urgent));
        if (!whole || interpreter->damaged)
            break;
    }
    outbox_commit(outbox, outbox->records.size - left, urgent || batches->count < batches_before);
}

/* The head is read first, so that no record is accepted that was written after the damage. */
static bool drain_ring(struct interpreter *interpreter, struct batches *batches,
                       struct outbox *outbox)
{
    struct channel *channel = interpreter->process.channel;
    const uint64_t size = channel->head - interpreter->tail;
    interpreter->damaged |=
        size > RING_SIZE || channel->tail != interpreter->tail || !batches_match(batches, channel);
    if (interpreter->damaged || size == 0 || !buffer_reserve(&outbox->records, size))
        return false;
    const size_t at = interpreter->tail % RING_SIZE;
    const size_t first = size < RING_SIZE - at ? size : RING_SIZE - at;
    buffer_add(&outbox->records, channel->ring + at, first);
    buffer_add(&outbox->records, channel->ring, size - first);
    channel->tail = interpreter->tail += size;
    process_wake(&interpreter->process);
    accept_records(interpreter, batches, outbox);
    return true;
}

/* Returns whether the guest has rung. */
static bool hear_socket(struct interpreter *interpreter)
{
    struct process *process = &interpreter->process;
    int pipe;
    const bool rung = process_hear(process, &pipe);
    if (pipe >= 0) {
        capture_change_pipe(&interpreter->capture, process->channel, pipe);
        process->channel->pipe_offered = false;
        process_wake(process);
    }
    return rung;
}

bool interpreter_listen(struct interpreter *interpreter, struct batches *batches,
                        struct outbox *outbox)
{
    struct process *process = &interpreter->process;
    const bool rung = hear_socket(interpreter);
    interpreter->ended = process_has_ended(process, 0);
    if (outbox_is_full(outbox))
        return false;
    const bool drained = drain_ring(interpreter, batches, outbox);
    const bool unfinished = outbox_unfinished(outbox).size > 0;
    const bool printed =
        !unfinished && capture_read(&interpreter->capture, process->channel, outbox);
    if (printed)
        process_wake(process);
    if (drained || printed)
        interpreter->quiet_seconds = 0;
    return printed || (drained && (rung || unfinished));
}

double interpreter_tick(struct interpreter *interpreter, const struct outbox *outbox)
{
    const struct channel *channel = interpreter->process.channel;
    const uint64_t current = channel->current;
    const int64_t since = channel->since;
    const double now = clock_seconds();
    const bool kept_waiting =
        interpreter->question != 0 || (channel->waiting && outbox_is_full(outbox));
    const double seconds = kept_waiting ? 0 : fmin(now - interpreter->looked, longest_tick);
    interpreter->looked = now;
    interpreter->quiet_seconds =
        since != 0 || outbox_is_full(outbox) ? 0 : interpreter->quiet_seconds + seconds;

    const uint64_t task = since != 0 ? current : NO_TASK;
    if (task == interpreter->task && since == interpreter->task_since) {
        interpreter->task_seconds += seconds;
        return seconds;
    }
    interpreter->task = task;
    interpreter->task_since = since;
    interpreter->task_seconds = fmax(fmin(now - (double)since * 1e-9, seconds), 0);
    interpreter->progress.seconds = 0;
    interpreter->progress_due = first_progress;
    return seconds;
}

void interpreter_measure_memory(struct interpreter *interpreter)
{
    if (interpreter->looked < interpreter->resident_due)
        return;
    interpreter->resident_due = interpreter->looked + memory_interval;
    interpreter->resident = process_resident_bytes(&interpreter->process);
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

void interpreter_report_progress(struct interpreter *interpreter, struct outbox *outbox)
{
    const struct channel *channel = interpreter->process.channel;
    if (interpreter->task == NO_TASK || interpreter->task_seconds < interpreter->progress_due)
        return;
    struct task_progress now = {interpreter->task_seconds, NAN, NAN, NAN};
    if (channel->progress_since == interpreter->task_since) {
        now.from = channel->progress_from;
        now.done = channel->progress_done;
        now.total = channel->progress_total;
    }
    const struct task_progress *last = &interpreter->progress;
    if (last->seconds > 0 && is_same(now.done, last->done) && is_same(now.total, last->total))
        return;
    interpreter->progress = now;
    interpreter->progress_due = now.seconds + progress_interval;
    outbox_add_note(outbox, interpreter->task, TOPIC_RUNNING,
                    (struct bytes){(const uint8_t *)&now, sizeof now});
}

void interpreter_report_slow_start(const struct interpreter *interpreter, double seconds,
                                   struct outbox *outbox)
{
    struct error words;
    error_set(&words, "has been %s for %s",
              interpreter->process.channel->jobs_begun < interpreter->jobs
                  ? "starting up (R reads .Renviron and .Rprofile then)"
                  : "running the script's top level or loading packages",
              units_duration(seconds).text);
    outbox_add_note(outbox, NO_TASK, TOPIC_SLOW_START, bytes_of(words.text));
}

bool interpreter_is_ready(const struct interpreter *interpreter)
{
    return interpreter->process.channel->jobs_ready == interpreter->jobs;
}

void interpreter_wait(const struct interpreter *interpreter, const struct outbox *outbox,
                      double seconds, struct pollfd wake)
{
    const struct process *process = &interpreter->process;
    const bool has_room = !outbox_is_full(outbox) && outbox_unfinished(outbox).size == 0;
    struct pollfd fds[] = {
        wake,
        {process->lifeline, POLLIN, 0},
        {has_room && !process->socket_closed ? interpreter->capture.present.pipe : -1, POLLIN, 0},
        {process->socket_closed ? -1 : process->socket,
         feed_is_empty(&interpreter->feed) ? POLLIN : POLLIN | POLLOUT, 0},
    };
    seconds = fmin(seconds, interpreter->resident > 0 ? memory_interval : longest_tick / 2);
    const struct timespec span = clock_span(fmax(seconds, 0));
    ppoll(fds, sizeof fds / sizeof *fds, &span, NULL);
}

void interpreter_finish(struct interpreter *interpreter, struct batches *batches,
                        struct outbox *outbox)
{
    process_end(&interpreter->process);
    hear_socket(interpreter);
    drain_ring(interpreter, batches, outbox);
    outbox_drop_unfinished(outbox);
    capture_close(&interpreter->capture, interpreter->process.channel, outbox);
}

void interpreter_release(struct interpreter *interpreter)
{
    process_release(&interpreter->process);
    buffer_free(&interpreter->feed.frames);
    *interpreter = (struct interpreter){.task = NO_TASK};
}
