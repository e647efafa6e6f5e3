#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "engine/supervisor/state.h"
#include "engine/supervisor/supervisor.h"

/* A report is due at the end of a batch, at this size, or at this age, which bounds the finished
 * work that a killed run loses. */
enum { REPORT_SIZE = 1 << 20 };
static const double report_age = 0.1;

static const double memory_interval = 0.02;

static bool is_alive(const struct supervisor *supervisor)
{
    return supervisor->process.channel != NULL;
}

static bool is_mid_record(const struct supervisor *supervisor)
{
    return supervisor->report.size > supervisor->whole;
}

static bool is_full(const struct supervisor *supervisor)
{
    return supervisor->whole >= REPORT_SIZE;
}

void supervisor_reported(struct supervisor *supervisor, bool urgent)
{
    if (supervisor->whole == 0)
        supervisor->report_due = clock_seconds() + report_age;
    if (urgent)
        supervisor->report_due = 0;
    supervisor->whole = supervisor->report.size;
}

static void give_job(struct supervisor *supervisor)
{
    const struct frame frame = {FRAME_JOB, supervisor->setup.size, .rules = supervisor->rules};
    buffer_add(&supervisor->frames, &frame, sizeof frame);
    supervisor->setup_at = supervisor->frames.size;
    supervisor->setup_left = supervisor->setup.size;
    supervisor->jobs_given++;
}

static bool start(struct supervisor *supervisor, struct error *error)
{
    const struct supervisor_options *options = &supervisor->options;
    if (!process_start(&supervisor->process, options->program ? options->program : "rankfarm-r",
                       options->threads ? options->threads : 1, options->attachment, error))
        return false;
    supervisor->jobs_given = 0;
    supervisor->deaf = false;
    supervisor->sentence = NOT_KILLED;
    supervisor->capture.last[0] = '\0';
    if (supervisor->in_job)
        give_job(supervisor);
    return true;
}

static bool is_feeding(const struct supervisor *supervisor)
{
    return !supervisor->deaf && (supervisor->frames.size > 0 || supervisor->setup_left > 0);
}

static void feed(struct supervisor *supervisor)
{
    batches_offer(&supervisor->batches, supervisor->process.channel, &supervisor->frames);
    while (is_feeding(supervisor)) {
        const size_t end =
            supervisor->setup_left > 0 ? supervisor->setup_at : supervisor->frames.size;
        const bool setup = supervisor->frames_sent == end && supervisor->setup_left > 0;
        const struct bytes part =
            setup ? (struct bytes){supervisor->setup.data + supervisor->setup.size -
                                       supervisor->setup_left,
                                   supervisor->setup_left}
                  : (struct bytes){supervisor->frames.data + supervisor->frames_sent,
                                   end - supervisor->frames_sent};
        const ssize_t sent =
            send(supervisor->process.socket, part.data, part.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            supervisor->deaf = errno != EAGAIN && errno != EINTR;
            return;
        }
        if (setup)
            supervisor->setup_left -= (size_t)sent;
        else
            supervisor->frames_sent += (size_t)sent;
        if (supervisor->frames_sent == supervisor->frames.size && supervisor->setup_left == 0) {
            buffer_clear(&supervisor->frames);
            supervisor->frames_sent = 0;
        }
    }
}

static void count_records(struct supervisor *supervisor)
{
    struct buffer *report = &supervisor->report;
    struct cursor cursor = cursor_on(
        (struct bytes){report->data + supervisor->whole, report->size - supervisor->whole});
    size_t left = cursor.left;
    bool urgent = false;
    for (struct record record; record_read(&cursor, &record); left = cursor.left) {
        if (record.kind == RECORD_RESULT) {
            urgent |= batches_finish_one(&supervisor->batches);
            supervisor->vain_starts = 0;
        } else if (record.kind == RECORD_QUESTION || record.kind == RECORD_NOTE) {
            struct question question;
            if (question_read(record.body, &question) && question.serial != 0)
                supervisor->question = question.serial;
            urgent = true;
        } else if (record.kind == RECORD_FAILED) {
            urgent = supervisor->broken = true;
        }
    }
    if (report->size - left > supervisor->whole) {
        supervisor_reported(supervisor, urgent);
        supervisor->whole -= left;
    }
}

static bool drain_ring(struct supervisor *supervisor)
{
    struct channel *channel = supervisor->process.channel;
    const uint64_t tail = channel->tail;
    const uint64_t size = channel->head - tail;
    if (size == 0 || size > RING_SIZE || !buffer_reserve(&supervisor->report, size))
        return false;
    const size_t at = tail % RING_SIZE;
    const size_t first = size < RING_SIZE - at ? size : RING_SIZE - at;
    buffer_add(&supervisor->report, channel->ring + at, first);
    buffer_add(&supervisor->report, channel->ring, size - first);
    channel->tail = tail + size;
    process_wake(&supervisor->process);
    count_records(supervisor);
    return true;
}

static bool listen_to_guest(struct supervisor *supervisor)
{
    uint8_t bells[256];
    const ssize_t rung = recv(supervisor->process.socket, bells, sizeof bells, MSG_DONTWAIT);
    supervisor->deaf |= rung == 0 || (rung < 0 && errno != EAGAIN && errno != EINTR);
    if (is_full(supervisor))
        return false;
    const bool drained = drain_ring(supervisor);
    if (is_mid_record(supervisor) ||
        !capture_read(&supervisor->capture, &supervisor->process, &supervisor->report))
        return drained && (rung > 0 || is_mid_record(supervisor));
    supervisor_reported(supervisor, false);
    return true;
}

static double seconds_to_timeout(const struct supervisor *supervisor, int64_t since)
{
    if (supervisor->rules.timeout <= 0 || supervisor->sentence != NOT_KILLED)
        return INFINITY;
    return supervisor->rules.timeout -
           (since > 0 ? (double)(clock_nanoseconds() - since) * 1e-9 : 0);
}

static void enforce_rules(struct supervisor *supervisor)
{
    const int64_t since = supervisor->process.channel->since;
    if (!supervisor->in_job || supervisor->sentence != NOT_KILLED)
        return;
    if (since > 0 && seconds_to_timeout(supervisor, since) <= 0) {
        supervisor->sentence = KILLED_FOR_TIME;
        supervisor->sentenced_since = since;
    } else if (supervisor->rules.memory > 0 && clock_seconds() >= supervisor->next_memory_check) {
        supervisor->next_memory_check = clock_seconds() + memory_interval;
        if (process_resident_bytes(&supervisor->process) > supervisor->rules.memory)
            supervisor->sentence = KILLED_FOR_MEMORY;
    }
    if (supervisor->sentence != NOT_KILLED)
        process_kill(&supervisor->process);
}

/* Keeps the whole records of an interpreter that has ended, and its last words. */
static void collect_remains(struct supervisor *supervisor)
{
    drain_ring(supervisor);
    supervisor->report.size = supervisor->whole;
    capture_finish(&supervisor->capture, &supervisor->process, &supervisor->report);
    supervisor_reported(supervisor, false);
}

static void bury(struct supervisor *supervisor)
{
    process_release(&supervisor->process);
    buffer_clear(&supervisor->frames);
    supervisor->frames_sent = supervisor->setup_left = supervisor->question = 0;
}

static void put_down(struct supervisor *supervisor)
{
    if (!is_alive(supervisor))
        return;
    process_kill(&supervisor->process);
    process_has_ended(&supervisor->process, 10);
    collect_remains(supervisor);
    bury(supervisor);
}

static void cancel(struct supervisor *supervisor, uint64_t task)
{
    struct batches *batches = &supervisor->batches;
    bool dropped = batches_withdraw(batches, supervisor->process.channel, task);
    if (!dropped && is_alive(supervisor) && batches_hold(batches, task)) {
        process_kill(&supervisor->process);
        process_has_ended(&supervisor->process, 10);
        collect_remains(supervisor);
        batches_rewind(batches, supervisor->process.channel);
        bury(supervisor);
        dropped = batches_withdraw(batches, NULL, task);
    }
    if (!dropped && batches_hold(batches, task)) { /* it has crashed, and awaits another try */
        batches_drop_first(batches);
        dropped = true;
    }
    if (dropped) {
        record_put_numbered(&supervisor->report, RECORD_CANCELLED, task, (struct bytes){0});
        supervisor_reported(supervisor, true);
    }
}

bool supervisor_step(struct supervisor *supervisor)
{
    bool news = false;
    if (is_alive(supervisor)) {
        feed(supervisor);
        news = listen_to_guest(supervisor);
        enforce_rules(supervisor);
        if (process_has_ended(&supervisor->process, 0)) {
            collect_remains(supervisor);
            verdict_reach(supervisor);
            bury(supervisor);
            news = true;
        }
    }
    verdict_deliver(supervisor);
    if (supervisor->report.failed || supervisor->frames.failed) {
        put_down(supervisor);
        supervisor->report.failed = supervisor->frames.failed = false;
        verdict_fail_job(supervisor, "a rank ran out of memory");
    }

    while (supervisor->cancels.size > 0 && !is_mid_record(supervisor) &&
           supervisor->verdict.due == 0) {
        struct cursor ids = cursor_on(buffer_bytes(&supervisor->cancels));
        cancel(supervisor, cursor_word(&ids));
        buffer_drop(&supervisor->cancels, sizeof(uint64_t));
    }

    struct error error;
    const bool wanted = supervisor->batches.count > 0 || supervisor->vain_starts > 0;
    if (!is_alive(supervisor) && wanted && supervisor->in_job && !supervisor->broken &&
        supervisor->verdict.due == 0 && !start(supervisor, &error))
        verdict_fail_job(supervisor, error.text);
    if (supervisor->recall > 0 && !is_mid_record(supervisor) && supervisor->verdict.due == 0) {
        batches_recall(&supervisor->batches, supervisor->process.channel, supervisor->recall,
                       &supervisor->report);
        supervisor_reported(supervisor, true);
        supervisor->recall = 0;
    }
    return news;
}

void supervisor_wait(const struct supervisor *supervisor, double seconds, const struct pollfd *wake)
{
    const struct process *process = &supervisor->process;
    struct pollfd fds[4] = {{.fd = -1}, {.fd = -1}, {.fd = -1}, {.fd = -1}};
    if (wake)
        fds[3] = *wake;
    seconds = fmin(seconds, supervisor->rules.memory > 0 ? memory_interval : report_age / 2);
    if (is_alive(supervisor)) {
        const bool hearing = !is_full(supervisor) && !is_mid_record(supervisor);
        fds[0] = (struct pollfd){process->lifeline, POLLIN, 0};
        fds[1] = (struct pollfd){hearing ? process->output : -1, POLLIN, 0};
        fds[2] = (struct pollfd){supervisor->deaf ? -1 : process->socket,
                                 is_feeding(supervisor) ? POLLIN | POLLOUT : POLLIN, 0};
        seconds = fmin(seconds, seconds_to_timeout(supervisor, process->channel->since));
    }
    const struct timespec span = clock_span(fmax(seconds, 0));
    ppoll(fds, 4, &span, NULL);
}

bool supervisor_take_report(struct supervisor *supervisor, struct buffer *report)
{
    if (supervisor->whole == 0 ||
        (!is_full(supervisor) && clock_seconds() < supervisor->report_due))
        return false;
    const struct buffer taken = supervisor->report;
    supervisor->report = *report;
    buffer_add(&supervisor->report, taken.data + supervisor->whole, taken.size - supervisor->whole);
    *report = (struct buffer){taken.data, supervisor->whole, taken.capacity, false};
    supervisor->whole = 0;
    return true;
}

struct supervisor *supervisor_new(const struct supervisor_options *options)
{
    struct supervisor *supervisor = calloc(1, sizeof *supervisor);
    struct error error;
    if (supervisor) {
        supervisor->options = *options;
        start(supervisor, &error); /* a failure comes again, and is reported, with the first job */
    }
    return supervisor;
}

void supervisor_begin(struct supervisor *supervisor, const struct rules *rules, struct bytes setup)
{
    struct error error;
    supervisor->rules = *rules;
    supervisor->setup = setup;
    supervisor->in_job = true;
    if (is_alive(supervisor))
        give_job(supervisor);
    else if (!start(supervisor, &error))
        verdict_fail_job(supervisor, error.text);
}

void supervisor_add(struct supervisor *supervisor, struct buffer *tasks, uint64_t count)
{
    if (!batches_add(&supervisor->batches, tasks, count)) {
        put_down(supervisor);
        verdict_fail_job(supervisor, "a rank was sent a batch that it cannot hold");
    } else if (is_alive(supervisor)) {
        feed(supervisor);
    }
}

void supervisor_recall(struct supervisor *supervisor, uint64_t most)
{
    supervisor->recall = most;
}

void supervisor_cancel(struct supervisor *supervisor, uint64_t task)
{
    put_word(&supervisor->cancels, task);
}

void supervisor_answer(struct supervisor *supervisor, uint64_t serial, struct bytes answer)
{
    if (serial == 0 || serial != supervisor->question)
        return;
    supervisor->question = 0;
    const struct frame frame = {.kind = FRAME_ANSWER, .size = answer.size};
    buffer_add(&supervisor->frames, &frame, sizeof frame);
    buffer_add_bytes(&supervisor->frames, answer);
    if (!supervisor->frames.failed)
        feed(supervisor);
}

bool supervisor_awaits_answer(const struct supervisor *supervisor)
{
    return supervisor->question != 0;
}

static void drop_work(struct supervisor *supervisor)
{
    if (is_alive(supervisor))
        drain_ring(supervisor);
    if (supervisor->batches.count > 0 || is_mid_record(supervisor) ||
        (supervisor->in_job && !supervisor_is_ready(supervisor)))
        put_down(supervisor);
    batches_clear(&supervisor->batches);
    supervisor->recall = supervisor->vain_starts = 0;
    supervisor->verdict.due = 0;
    buffer_clear(&supervisor->cancels);
}

void supervisor_halt(struct supervisor *supervisor)
{
    drop_work(supervisor);
    record_begin(&supervisor->report, RECORD_HALTED, 0);
    supervisor_reported(supervisor, true);
}

void supervisor_end(struct supervisor *supervisor)
{
    drop_work(supervisor);
    buffer_clear(&supervisor->report);
    supervisor->whole = 0;
    supervisor->rules = (struct rules){0};
    supervisor->in_job = supervisor->broken = false;
}

void supervisor_free(struct supervisor *supervisor)
{
    if (!supervisor)
        return;
    /* One that has served gets a moment to flush files that its script left open. */
    if (is_alive(supervisor) && supervisor->process.channel->jobs_ready > 0 &&
        supervisor->batches.count == 0) {
        shutdown(supervisor->process.socket, SHUT_WR);
        process_has_ended(&supervisor->process,
                          supervisor->options.attachment == UNDER_GDB ? -1 : 2);
    }
    if (is_alive(supervisor))
        process_release(&supervisor->process);
    batches_clear(&supervisor->batches);
    buffer_free(&supervisor->frames);
    buffer_free(&supervisor->cancels);
    buffer_free(&supervisor->report);
    buffer_free(&supervisor->capture.lines);
    free(supervisor);
}

size_t supervisor_batches(const struct supervisor *supervisor)
{
    return supervisor->batches.count;
}

bool supervisor_is_ready(const struct supervisor *supervisor)
{
    return is_alive(supervisor) && supervisor->in_job &&
           supervisor->process.channel->jobs_ready == supervisor->jobs_given;
}

size_t supervisor_arriving(const struct supervisor *supervisor)
{
    return supervisor->report.size - supervisor->whole;
}
