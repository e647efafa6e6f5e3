#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "host/state.h"

/* A report is due at the end of a batch, at this size, or at this age, which bounds the finished
 * work that a killed run loses. */
enum { REPORT_SIZE = 1 << 20 };
static const double report_age = 0.1;

static const double memory_interval = 0.02;

static bool is_alive(const struct host *host)
{
    return host->process.channel != NULL;
}

static bool is_mid_record(const struct host *host)
{
    return host->report.size > host->whole;
}

static bool is_full(const struct host *host)
{
    return host->whole >= REPORT_SIZE;
}

void host_reported(struct host *host, bool urgent)
{
    if (host->whole == 0)
        host->report_due = clock_seconds() + report_age;
    if (urgent)
        host->report_due = 0;
    host->whole = host->report.size;
}

static void give_job(struct host *host)
{
    const struct frame frame = {FRAME_JOB, host->setup.size, .rules = host->rules};
    buffer_add(&host->frames, &frame, sizeof frame);
    host->setup_at = host->frames.size;
    host->setup_left = host->setup.size;
    host->jobs_given++;
}

static bool start(struct host *host, struct error *error)
{
    const struct host_options *options = &host->options;
    if (!process_start(&host->process, options->program ? options->program : "rankfarm-r",
                       options->threads ? options->threads : 1, options->attachment, error))
        return false;
    host->jobs_given = 0;
    host->deaf = false;
    host->sentence = NOT_KILLED;
    host->capture.last[0] = '\0';
    if (host->in_job)
        give_job(host);
    return true;
}

static bool is_feeding(const struct host *host)
{
    return !host->deaf && (host->frames.size > 0 || host->setup_left > 0);
}

static void feed(struct host *host)
{
    batches_offer(&host->batches, host->process.channel, &host->frames);
    while (is_feeding(host)) {
        const size_t end = host->setup_left > 0 ? host->setup_at : host->frames.size;
        const bool setup = host->frames_sent == end && host->setup_left > 0;
        const struct bytes part =
            setup ? (struct bytes){host->setup.data + host->setup.size - host->setup_left,
                                   host->setup_left}
                  : (struct bytes){host->frames.data + host->frames_sent, end - host->frames_sent};
        const ssize_t sent =
            send(host->process.socket, part.data, part.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            host->deaf = errno != EAGAIN && errno != EINTR;
            return;
        }
        if (setup)
            host->setup_left -= (size_t)sent;
        else
            host->frames_sent += (size_t)sent;
        if (host->frames_sent == host->frames.size && host->setup_left == 0) {
            buffer_clear(&host->frames);
            host->frames_sent = 0;
        }
    }
}

static void count_records(struct host *host)
{
    struct buffer *report = &host->report;
    struct cursor cursor =
        cursor_on((struct bytes){report->data + host->whole, report->size - host->whole});
    size_t left = cursor.left;
    bool urgent = false;
    for (struct record record; record_read(&cursor, &record); left = cursor.left) {
        if (record.kind == RECORD_RESULT) {
            urgent |= batches_finish_one(&host->batches);
            host->vain_starts = 0;
        } else if (record.kind == RECORD_FAILED) {
            urgent = host->broken = true;
        }
    }
    if (report->size - left > host->whole) {
        host_reported(host, urgent);
        host->whole -= left;
    }
}

static bool drain_ring(struct host *host)
{
    struct channel *channel = host->process.channel;
    const uint64_t tail = channel->tail;
    const uint64_t size = channel->head - tail;
    if (size == 0 || size > RING_SIZE || !buffer_reserve(&host->report, size))
        return false;
    const size_t at = tail % RING_SIZE;
    const size_t first = size < RING_SIZE - at ? size : RING_SIZE - at;
    buffer_add(&host->report, channel->ring + at, first);
    buffer_add(&host->report, channel->ring, size - first);
    channel->tail = tail + size;
    process_wake(&host->process);
    count_records(host);
    return true;
}

static bool listen_to_guest(struct host *host)
{
    uint8_t bells[256];
    const ssize_t rung = recv(host->process.socket, bells, sizeof bells, MSG_DONTWAIT);
    host->deaf |= rung == 0 || (rung < 0 && errno != EAGAIN && errno != EINTR);
    if (is_full(host))
        return false;
    const bool drained = drain_ring(host);
    if (is_mid_record(host) || !capture_read(&host->capture, &host->process, &host->report))
        return drained && (rung > 0 || is_mid_record(host));
    host_reported(host, false);
    return true;
}

static double seconds_to_timeout(const struct host *host, int64_t since)
{
    if (host->rules.timeout <= 0 || host->sentence != NOT_KILLED)
        return INFINITY;
    return host->rules.timeout - (since > 0 ? (double)(clock_nanoseconds() - since) * 1e-9 : 0);
}

static void enforce_rules(struct host *host)
{
    const int64_t since = host->process.channel->since;
    if (!host->in_job || host->sentence != NOT_KILLED)
        return;
    if (since > 0 && seconds_to_timeout(host, since) <= 0) {
        host->sentence = KILLED_FOR_TIME;
        host->sentenced_since = since;
    } else if (host->rules.memory > 0 && clock_seconds() >= host->next_memory_check) {
        host->next_memory_check = clock_seconds() + memory_interval;
        if (process_resident_bytes(&host->process) > host->rules.memory)
            host->sentence = KILLED_FOR_MEMORY;
    }
    if (host->sentence != NOT_KILLED)
        process_kill(&host->process);
}

/* Keeps the whole records of an interpreter that has ended, and its last words. */
static void collect_remains(struct host *host)
{
    drain_ring(host);
    host->report.size = host->whole;
    capture_finish(&host->capture, &host->process, &host->report);
    host_reported(host, false);
}

static void bury(struct host *host)
{
    process_release(&host->process);
    buffer_clear(&host->frames);
    host->frames_sent = host->setup_left = 0;
}

static void put_down(struct host *host)
{
    if (!is_alive(host))
        return;
    process_kill(&host->process);
    process_has_ended(&host->process, 10);
    collect_remains(host);
    bury(host);
}

bool host_step(struct host *host)
{
    bool news = false;
    if (is_alive(host)) {
        feed(host);
        news = listen_to_guest(host);
        enforce_rules(host);
        if (process_has_ended(&host->process, 0)) {
            collect_remains(host);
            verdict_reach(host);
            bury(host);
            news = true;
        }
    }
    verdict_deliver(host);
    if (host->report.failed || host->frames.failed) {
        put_down(host);
        host->report.failed = host->frames.failed = false;
        verdict_fail_job(host, "a rank ran out of memory");
    }

    struct error error;
    const bool wanted = host->batches.count > 0 || host->vain_starts > 0;
    if (!is_alive(host) && wanted && host->in_job && !host->broken && host->verdict.due == 0 &&
        !start(host, &error))
        verdict_fail_job(host, error.text);
    if (host->recall > 0 && !is_mid_record(host) && host->verdict.due == 0) {
        batches_recall(&host->batches, host->process.channel, host->recall, &host->report);
        host_reported(host, true);
        host->recall = 0;
    }
    return news;
}

void host_wait(const struct host *host, double seconds)
{
    const struct process *process = &host->process;
    struct pollfd fds[3] = {{.fd = -1}, {.fd = -1}, {.fd = -1}};
    seconds = fmin(seconds, host->rules.memory > 0 ? memory_interval : report_age / 2);
    if (is_alive(host)) {
        const bool hearing = !is_full(host) && !is_mid_record(host);
        fds[0] = (struct pollfd){process->lifeline, POLLIN, 0};
        fds[1] = (struct pollfd){hearing ? process->output : -1, POLLIN, 0};
        fds[2] = (struct pollfd){host->deaf ? -1 : process->socket,
                                 is_feeding(host) ? POLLIN | POLLOUT : POLLIN, 0};
        seconds = fmin(seconds, seconds_to_timeout(host, process->channel->since));
    }
    const struct timespec span = clock_span(fmax(seconds, 0));
    ppoll(fds, 3, &span, NULL);
}

bool host_take_report(struct host *host, struct buffer *report)
{
    if (host->whole == 0 || (!is_full(host) && clock_seconds() < host->report_due))
        return false;
    const struct buffer taken = host->report;
    host->report = *report;
    buffer_add(&host->report, taken.data + host->whole, taken.size - host->whole);
    *report = (struct buffer){taken.data, host->whole, taken.capacity, false};
    host->whole = 0;
    return true;
}

struct host *host_new(const struct host_options *options)
{
    struct host *host = calloc(1, sizeof *host);
    struct error error;
    if (host) {
        host->options = *options;
        start(host, &error); /* a failure comes again, and is reported, with the first job */
    }
    return host;
}

void host_begin(struct host *host, const struct rules *rules, struct bytes setup)
{
    struct error error;
    host->rules = *rules;
    host->setup = setup;
    host->in_job = true;
    if (is_alive(host))
        give_job(host);
    else if (!start(host, &error))
        verdict_fail_job(host, error.text);
}

void host_add(struct host *host, struct buffer *tasks, uint64_t count)
{
    if (!batches_add(&host->batches, tasks, count)) {
        put_down(host);
        verdict_fail_job(host, "a rank was sent a batch that it cannot hold");
    } else if (is_alive(host)) {
        feed(host);
    }
}

void host_recall(struct host *host, uint64_t most)
{
    host->recall = most;
}

static void drop_work(struct host *host)
{
    if (is_alive(host))
        drain_ring(host);
    if (host->batches.count > 0 || is_mid_record(host) || (host->in_job && !host_is_ready(host)))
        put_down(host);
    batches_clear(&host->batches);
    host->recall = host->vain_starts = 0;
    host->verdict.due = 0;
}

void host_halt(struct host *host)
{
    drop_work(host);
    record_begin(&host->report, RECORD_HALTED, 0);
    host_reported(host, true);
}

void host_end(struct host *host)
{
    drop_work(host);
    buffer_clear(&host->report);
    host->whole = 0;
    host->rules = (struct rules){0};
    host->in_job = host->broken = false;
}

void host_free(struct host *host)
{
    if (!host)
        return;
    /* One that has served gets a moment to flush files that its script left open. */
    if (is_alive(host) && host->process.channel->jobs_ready > 0 && host->batches.count == 0) {
        shutdown(host->process.socket, SHUT_WR);
        process_has_ended(&host->process, host->options.attachment == UNDER_GDB ? -1 : 2);
    }
    if (is_alive(host))
        process_release(&host->process);
    batches_clear(&host->batches);
    buffer_free(&host->frames);
    buffer_free(&host->report);
    buffer_free(&host->capture.lines);
    free(host);
}

size_t host_batches(const struct host *host)
{
    return host->batches.count;
}

bool host_is_ready(const struct host *host)
{
    return is_alive(host) && host->in_job && host->process.channel->jobs_ready == host->jobs_given;
}

size_t host_arriving(const struct host *host)
{
    return host->report.size - host->whole;
}
