#include "guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "guest/output.h"
#include "guest/ring.h"

/* In nanoseconds. A shorter task cannot have made a system call to print, started a process, or
 * filled much memory. */
enum { MAY_HAVE_PRINTED = 4000, MAY_HAVE_FORKED = 100000, MAY_HAVE_GROWN = 1000000 };

static bool forked;

static void leave_channel(void)
{
    if (!forked)
        for (int fd = CHANNEL_SOCKET; fd <= CHANNEL_ROOM; fd++)
            close(fd);
    forked = true;
}

bool guest_is_fork(void)
{
    return forked;
}

void guest_open(struct guest *guest)
{
    struct channel *channel =
        mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_MEMORY, 0);
    if (channel == MAP_FAILED)
        guest_give_up("This program is for rankfarm's own use.");
    for (int fd = CHANNEL_SOCKET; fd <= CHANNEL_ROOM; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    pthread_atfork(NULL, NULL, leave_channel);
    setvbuf(stdout, NULL, _IONBF, 0);
    *guest = (struct guest){.channel = channel, .captured = channel->attachment == DETACHED};
}

static long peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* The supervisor looks only now and then, and would miss a brief peak. */
static void check_memory(struct guest *guest)
{
    if (guest->rules.memory == 0)
        return;
    const long peak = peak_memory();
    if (peak > guest->peak_before &&
        peak * 1024 - guest->most_shared > (int64_t)guest->rules.memory) {
        guest->channel->over_memory = true;
        _exit(1);
    }
}

void guest_count_shared(struct guest *guest, int64_t bytes)
{
    guest->shared += bytes;
    if (guest->shared > guest->most_shared)
        guest->most_shared = guest->shared;
}

static bool receive(uint8_t *into, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(CHANNEL_SOCKET, into + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* Appends `size` bytes from the socket. */
static bool receive_body(struct buffer *body, size_t size)
{
    if (!buffer_reserve(body, size) || body->failed)
        guest_give_up("The interpreter ran out of memory.");
    body->size += size;
    return receive(body->data + body->size - size, size);
}

static bool receive_frame(struct guest *guest)
{
    struct frame *frame = &guest->frame;
    struct cursor early = cursor_on(buffer_bytes(&guest->early));
    if (guest->early.size > 0)
        cursor_copy(&early, frame, sizeof *frame);
    else if (!receive((uint8_t *)frame, sizeof *frame))
        return false;
    struct buffer *body = frame->kind == FRAME_JOB ? &guest->setup : &guest->batch;
    buffer_clear(body);
    if (guest->early.size == 0)
        return receive_body(body, frame->size);
    buffer_add_bytes(body, cursor_take(&early, frame->size));
    buffer_drop(&guest->early, guest->early.size - early.left);
    if (body->failed)
        guest_give_up("The interpreter ran out of memory.");
    return true;
}

static bool claim_task(struct guest *guest)
{
    struct channel *channel = guest->channel;
    _Atomic uint64_t *slot = &channel->claims[guest->frame.serial % CLAIM_SLOTS];
    uint64_t word = atomic_load_explicit(slot, memory_order_relaxed);
    struct claims claims;
    do {
        claims = claims_unpack(word);
        if (claims.serial != (guest->frame.serial & 0xffff) || claims.next >= claims.limit)
            return false;
        guest->index = claims.next++;
    } while (!atomic_compare_exchange_weak(slot, &word, claims_pack(claims)));

    task_read(&guest->tasks, &guest->task);
    atomic_store_explicit(&channel->current, guest->task.id, memory_order_release);
    atomic_store_explicit(&channel->since, guest->now, memory_order_release);
    guest->in_task = true;
    return true;
}

enum guest_event guest_next(struct guest *guest)
{
    for (;;) {
        if (guest->rules.recycle > 0 && guest->tasks_run >= guest->rules.recycle) {
            guest->channel->retired = true;
            return GUEST_END;
        }
        if (guest->tasks.left > 0 && claim_task(guest))
            return GUEST_TASK;
        guest->tasks.left = 0;
        guest->channel->current = NO_TASK;
        if (guest->announced != guest->head)
            ring_announce(guest);
        if (!receive_frame(guest))
            return GUEST_END;
        if (guest->frame.kind == FRAME_JOB) {
            guest->rules = guest->frame.rules;
            guest->tasks_run = 0;
            guest->lockstep = guest->frame.lockstep;
            guest->job_given = guest->frame.given;
            guest->channel->jobs_begun++;
            guest->peak_before = guest->channel->jobs_ready > 0 ? peak_memory() : 0;
            return GUEST_JOB;
        }
        guest->tasks = cursor_on(buffer_bytes(&guest->batch));
        guest->now = clock_nanoseconds();
        guest->calendar_offset = (int64_t)(clock_calendar() * 1e9) - guest->now;
    }
}

/* The serial is the time, which no earlier interpreter of this rank can have used. */
static void write_question(struct guest *guest, enum record_kind kind, enum topic topic,
                           struct bytes body)
{
    const struct question question = {kind == RECORD_QUESTION ? (uint64_t)clock_nanoseconds() : 0,
                                      guest->in_task ? guest->task.id : NO_TASK, topic, body};
    record_begin_question(&guest->staging, kind, &question);
    ring_write_staged(guest);
    ring_write(guest, body);
}

void guest_ready(struct guest *guest)
{
    if (forked)
        _exit(0);
    buffer_clear(&guest->setup);
    buffer_clear(&guest->answer);
    output_settle(guest);
    output_leave_children(guest);
    check_memory(guest);
    if (guest->most_shared > guest->shared) { /* the set-up let go of an earlier job's segments */
        guest->most_shared = guest->shared;
        guest->peak_before = peak_memory();
    }
    const struct start_interval start = {guest->job_given, (int64_t)(clock_calendar() * 1e9)};
    write_question(guest, RECORD_NOTE, TOPIC_STARTED,
                   (struct bytes){(const uint8_t *)&start, sizeof start});
    guest->channel->jobs_ready++;
    if (poll(&(struct pollfd){CHANNEL_SOCKET, POLLIN, 0}, 1, 0) == 0)
        ring_announce(guest);
}

void guest_refuse(struct guest *guest, const char *why)
{
    if (!forked) {
        output_settle(guest);
        record_put(&guest->staging, RECORD_FAILED, bytes_of(why), (struct bytes){0});
        ring_write_staged(guest);
    }
    _exit(1);
}

void guest_finish(struct guest *guest, struct outcome *outcome)
{
    if (forked)
        _exit(0);
    const int64_t started = guest->now;
    guest->now = clock_nanoseconds();
    atomic_store_explicit(&guest->channel->since, 0, memory_order_release);
    outcome->started = started + guest->calendar_offset;
    outcome->nanoseconds = guest->now - started;
    outcome->attempts = guest->index == 0 ? (uint32_t)guest->frame.attempt : 1;

    const bool may_wait = guest->printed || outcome->nanoseconds > MAY_HAVE_PRINTED;
    if (may_wait)
        output_settle(guest);
    if (outcome->nanoseconds > MAY_HAVE_FORKED)
        output_leave_children(guest);
    if (outcome->nanoseconds > MAY_HAVE_GROWN)
        check_memory(guest);
    record_begin_result(&guest->staging, guest->task.id, outcome);
    ring_write_staged(guest);
    ring_write(guest, outcome->value);
    if (guest->answer.size > 0)
        buffer_clear(&guest->answer);
    if (guest->long_task.used)
        guest->long_task = (struct long_task){0};
    guest->in_task = false;
    if (guest->tasks_run++ < guest->lockstep)
        ring_flush(guest);
    if (guest->head - guest->announced > RING_SIZE / 4)
        ring_announce(guest);
    if (may_wait || guest->announced > guest->head - outcome->value.size - OUTCOME_HEAD_MOST)
        guest->now =
            clock_nanoseconds(); /* waiting for the supervisor is not the next task's time */
}

void guest_log(struct guest *guest, struct bytes text)
{
    if (forked || !guest->captured) {
        file_write_all(STDERR_FILENO, text);
        return;
    }
    output_settle(guest);
    record_put_numbered(&guest->staging, RECORD_OUTPUT, guest->channel->current, text);
    ring_write_staged(guest);
}

struct bytes guest_ask(struct guest *guest, enum topic topic, struct bytes body)
{
    if (forked)
        return (struct bytes){0};
    write_question(guest, RECORD_QUESTION, topic, body);
    ring_announce(guest);
    buffer_clear(&guest->answer);
    for (struct frame frame; receive((uint8_t *)&frame, sizeof frame);) {
        const bool answer = frame.kind == FRAME_ANSWER;
        if (!answer)
            buffer_add(&guest->early, &frame, sizeof frame);
        if (!receive_body(answer ? &guest->answer : &guest->early, frame.size))
            break;
        if (answer)
            return buffer_bytes(&guest->answer);
    }
    guest_give_up("The interpreter's channel closed while it waited for an answer.");
}

void guest_tell(struct guest *guest, enum topic topic, struct bytes body)
{
    if (forked)
        return;
    write_question(guest, RECORD_NOTE, topic, body);
    ring_announce(guest);
}

void guest_report_source(struct guest *guest, const char *name, const char *path)
{
    struct buffer body = {0};
    struct error error;
    put_counted(&body, bytes_of(name));
    put_counted(&body, bytes_of(path));
    if (!forked && file_read(path, &body, &error)) {
        record_put(&guest->staging, RECORD_SOURCED, buffer_bytes(&body), (struct bytes){0});
        ring_write_staged(guest);
    }
    buffer_free(&body);
}

struct hash guest_stream(const struct guest *guest)
{
    const uint64_t seed = (uint64_t)guest->rules.seed;
    return guest->in_task ? hash_mix(guest->task.identity, seed, guest->task.rep)
                          : hash_mix((struct hash){0}, seed, 0);
}
