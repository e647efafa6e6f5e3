/* A supervisor is always in one of these states:
 *
 *     ABSENT    There is no interpreter. One is started as soon as a job needs it.
 *     IDLE      The interpreter has no job.
 *     STARTING  It is running the job's set-up, and before that perhaps R's own start.
 *     SERVING   It runs the job's tasks as they come.
 *     RETIRING  It has run its share of tasks (rules.recycle), and should exit.
 *     KILLED    It passed a limit, or is not wanted, and its keeper is ending it.
 *     ENDED     It has ended, and blame.c has said whose fault that was.
 *     HOLDING   A failure is held back a moment, in case the whole job is being stopped.
 *     FAILED    The job cannot run here, and the report says so.
 *
 *     ABSENT, IDLE -> STARTING -> SERVING -> RETIRING -> KILLED -> ENDED -> HOLDING -> ABSENT
 *
 * Of those from SERVING to HOLDING, all but ENDED may be skipped. The end of a job leads back to
 * IDLE or ABSENT.
 *
 * interpreter.c gathers the facts, next_state() chooses from them and changes nothing, and enter()
 * does what a state calls for. */

#include "engine/supervisor/supervisor.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/supervisor/blame.h"
#include "engine/supervisor/requests.h"

enum state { ABSENT, IDLE, STARTING, SERVING, RETIRING, KILLED, ENDED, HOLDING, FAILED };

static const double usual_patience = 20;

struct supervisor {
    enum state state;
    double seconds; /* in this state, as interpreter_tick counts them */
    double patience;
    struct supervisor_options options;

    bool in_job;
    bool job_failed;
    struct rules rules;
    struct bytes setup;
    struct batches batches;
    struct outbox outbox;
    struct requests requests;

    struct interpreter interpreter;
    double reminder_due;
    struct ending ending;
    struct blame blame;
};

static bool has_interpreter(const struct supervisor *supervisor)
{
    return supervisor->interpreter.process.channel != NULL;
}

/* Choosing a state. */

static double seconds_to_timeout(const struct supervisor *supervisor)
{
    if (supervisor->state != SERVING || supervisor->rules.timeout <= 0)
        return INFINITY;
    const struct interpreter *interpreter = &supervisor->interpreter;
    return supervisor->rules.timeout -
           (interpreter->task == NO_TASK ? 0 : interpreter->task_seconds);
}

static enum end_cause cause_to_kill(const struct supervisor *supervisor)
{
    const struct interpreter *interpreter = &supervisor->interpreter;
    const enum state state = supervisor->state;
    if (interpreter->damaged)
        return END_DAMAGE;
    if (supervisor->requests.cancel_is_running ||
        (state == RETIRING && supervisor->seconds > supervisor->patience / 4))
        return END_UNWANTED;
    if (seconds_to_timeout(supervisor) <= 0)
        return END_TIMEOUT;
    if (supervisor->rules.memory > 0 && interpreter->resident > supervisor->rules.memory)
        return END_MEMORY;
    if (state == SERVING && interpreter->quiet_seconds > supervisor->patience &&
        supervisor->options.attachment == DETACHED)
        return END_STUCK;
    return END_ITS_OWN;
}

static enum state next_live_state(const struct supervisor *supervisor)
{
    const struct interpreter *interpreter = &supervisor->interpreter;
    const enum state state = supervisor->state;
    if (state == STARTING && interpreter_is_ready(interpreter))
        return SERVING;
    if (interpreter->ended)
        return ENDED;
    if (state == KILLED || cause_to_kill(supervisor) != END_ITS_OWN)
        return KILLED;
    if (state == IDLE && supervisor->in_job)
        return STARTING;
    if (state == SERVING && supervisor->rules.recycle > 0 && interpreter->process.channel->retired)
        return RETIRING;
    return state;
}

static enum state next_state(const struct supervisor *supervisor)
{
    const struct blame *blame = &supervisor->blame;
    if (supervisor->job_failed || supervisor->interpreter.refused)
        return FAILED;
    switch (supervisor->state) {
    case ABSENT: {
        /* With no task yet, someone may be waiting to see the set-up run. */
        const bool wanted = supervisor->batches.count > 0 || !supervisor->ending.was_ready;
        return supervisor->in_job && wanted && supervisor->requests.cancels.size == 0 ? STARTING
                                                                                      : ABSENT;
    }
    case ENDED:
        return blame->due > 0 ? HOLDING : ABSENT;
    case HOLDING:
        return clock_seconds() < blame->due ? HOLDING : ABSENT;
    default:
        return next_live_state(supervisor);
    }
}

/* Acting on a state. */

static void remove_interpreter(struct supervisor *supervisor, struct ending ending)
{
    struct interpreter *interpreter = &supervisor->interpreter;
    if (!has_interpreter(supervisor))
        return;
    interpreter_finish(interpreter, &supervisor->batches, &supervisor->outbox);
    supervisor->job_failed |= interpreter->refused;
    ending.was_ready |= interpreter_is_ready(interpreter);
    if (supervisor->in_job) {
        blame_assign(&supervisor->blame, ending, interpreter, &supervisor->rules,
                     &supervisor->batches, &supervisor->outbox);
        outbox_add_note(&supervisor->outbox, NO_TASK, TOPIC_INTERPRETER_ENDED, (struct bytes){0});
    }
    batches_rewind(&supervisor->batches);
    interpreter_release(interpreter);
    supervisor->requests.cancel_is_running = false;
}

static void dismiss_interpreter(struct supervisor *supervisor)
{
    remove_interpreter(supervisor, (struct ending){END_UNWANTED, NO_TASK, false});
}

static void fail_job(struct supervisor *supervisor, const char *why)
{
    dismiss_interpreter(supervisor);
    supervisor->outbox.records.failed = false;
    outbox_add(&supervisor->outbox, RECORD_FAILED, bytes_of(why));
    supervisor->job_failed = true;
}

static void start_job(struct supervisor *supervisor)
{
    struct interpreter *interpreter = &supervisor->interpreter;
    struct error error;
    if (!has_interpreter(supervisor) &&
        !interpreter_start(interpreter, &supervisor->options, &error)) {
        fail_job(supervisor, error.text);
        return;
    }
    supervisor->reminder_due = supervisor->patience;
    supervisor->ending = (struct ending){END_ITS_OWN, NO_TASK, false};
    interpreter_give_job(interpreter, &supervisor->rules, supervisor->setup,
                         supervisor->blame.lockstep);
    interpreter_feed(interpreter, &supervisor->batches);
}

static void kill_interpreter(struct supervisor *supervisor, enum end_cause cause)
{
    const struct interpreter *interpreter = &supervisor->interpreter;
    supervisor->ending.cause = cause;
    supervisor->ending.task =
        cause == END_TIMEOUT ? interpreter->task : interpreter->process.channel->current;
    process_kill(&interpreter->process);
}

static void report_failure(struct supervisor *supervisor)
{
    struct blame *blame = &supervisor->blame;
    blame->due = 0;
    if (blame->of_job) {
        fail_job(supervisor, blame->words.text);
        return;
    }
    const uint64_t task = batches_first_id(&supervisor->batches);
    blame->outcome.message = bytes_of(blame->words.text);
    outbox_add_result(&supervisor->outbox, task, &blame->outcome);
    batches_withdraw(&supervisor->batches, NULL, task);
}

static void enter(struct supervisor *supervisor, enum state state)
{
    switch (state) {
    case STARTING:
        start_job(supervisor);
        break;
    case SERVING:
        supervisor->ending.was_ready = true;
        supervisor->interpreter.quiet_seconds = 0;
        supervisor->interpreter.resident = 0; /* the set-up may have freed much */
        break;
    case KILLED:
        kill_interpreter(supervisor, cause_to_kill(supervisor));
        break;
    case ENDED:
        remove_interpreter(supervisor, supervisor->ending);
        break;
    case ABSENT:
        if (supervisor->blame.due > 0)
            report_failure(supervisor);
        break;
    case FAILED:
        dismiss_interpreter(supervisor);
        break;
    default:
        break;
    }
    supervisor->state = state;
    supervisor->seconds = 0;
}

/* The supervisor's records cannot go into the middle of the interpreter's. Requests also move
 * tasks, which must stay put until the blame for an end has been settled. */
static void add_own_records(struct supervisor *supervisor)
{
    struct outbox *outbox = &supervisor->outbox;
    if (outbox_unfinished(outbox).size > 0 || outbox_is_full(outbox) ||
        supervisor->state == KILLED || supervisor->state == HOLDING)
        return;
    struct interpreter *interpreter = &supervisor->interpreter;
    requests_serve(&supervisor->requests, &supervisor->batches, interpreter->process.channel,
                   outbox);
    if (supervisor->state == SERVING)
        interpreter_report_progress(interpreter, outbox);
    /* A set-up may rightly take hours, so a slow one is only reported. */
    if (supervisor->state == STARTING && supervisor->seconds >= supervisor->reminder_due) {
        interpreter_report_slow_start(interpreter, supervisor->reminder_due, outbox);
        supervisor->reminder_due *= 3;
    }
}

static bool advance(struct supervisor *supervisor)
{
    bool changed = false;
    for (enum state next; (next = next_state(supervisor)) != supervisor->state; changed = true)
        enter(supervisor, next);
    return changed;
}

/* The interface. */

bool supervisor_step(struct supervisor *supervisor)
{
    struct interpreter *interpreter = &supervisor->interpreter;
    bool news = false;
    if (has_interpreter(supervisor)) {
        interpreter_feed(interpreter, &supervisor->batches);
        news = interpreter_listen(interpreter, &supervisor->batches, &supervisor->outbox);
        supervisor->seconds += interpreter_tick(interpreter, &supervisor->outbox);
        if (supervisor->batches.count == 0)
            interpreter->quiet_seconds = 0;
        if (supervisor->rules.memory > 0)
            interpreter_measure_memory(interpreter);
    }
    if (supervisor->outbox.records.failed || interpreter->feed.frames.failed)
        fail_job(supervisor, "a rank ran out of memory");
    news |= advance(supervisor);
    add_own_records(supervisor);
    return advance(supervisor) || news;
}

void supervisor_wait(const struct supervisor *supervisor, double seconds, const struct pollfd *wake)
{
    struct pollfd events = wake ? *wake : (struct pollfd){.fd = -1};
    if (has_interpreter(supervisor))
        interpreter_wait(&supervisor->interpreter, &supervisor->outbox,
                         fmin(seconds, seconds_to_timeout(supervisor)), events);
    else
        poll(&events, 1, (int)ceil(fmin(seconds, 0.02) * 1000));
}

bool supervisor_take_report(struct supervisor *supervisor, struct buffer *report)
{
    return outbox_take(&supervisor->outbox, report);
}

struct supervisor *supervisor_new(const struct supervisor_options *options)
{
    struct supervisor *supervisor = calloc(1, sizeof *supervisor);
    struct error error; /* it comes again, and is reported, with the first job */
    if (supervisor) {
        supervisor->options = *options;
        supervisor->patience = usual_patience;
        supervisor->state =
            interpreter_start(&supervisor->interpreter, options, &error) ? IDLE : ABSENT;
    }
    return supervisor;
}

void supervisor_set_patience(struct supervisor *supervisor, double seconds)
{
    supervisor->patience = seconds;
}

void supervisor_begin(struct supervisor *supervisor, const struct rules *rules, struct bytes setup)
{
    supervisor_step(supervisor); /* an interpreter that died while idle is no concern of this job */
    supervisor->rules = *rules;
    supervisor->setup = setup;
    supervisor->in_job = true;
    supervisor->ending.was_ready = false;
    advance(supervisor);
}

void supervisor_add(struct supervisor *supervisor, struct buffer *tasks, uint64_t count)
{
    if (!batches_add(&supervisor->batches, tasks, count))
        fail_job(supervisor, "a rank was sent a batch that it cannot hold");
    else if (has_interpreter(supervisor))
        interpreter_feed(&supervisor->interpreter, &supervisor->batches);
}

void supervisor_recall(struct supervisor *supervisor, uint64_t most)
{
    supervisor->requests.recall = most;
}

void supervisor_cancel(struct supervisor *supervisor, uint64_t task)
{
    put_word(&supervisor->requests.cancels, task);
}

void supervisor_interrupt(const struct supervisor *supervisor, uint64_t task)
{
    const struct process *process = &supervisor->interpreter.process;
    if (process->channel && process->channel->current == task && process->channel->since != 0)
        process_interrupt(process);
}

void supervisor_answer(struct supervisor *supervisor, uint64_t serial, struct bytes answer)
{
    interpreter_answer(&supervisor->interpreter, serial, answer);
}

/* Only an interpreter that is waiting for tasks is worth keeping. */
static void drop_work(struct supervisor *supervisor)
{
    const struct interpreter *interpreter = &supervisor->interpreter;
    if (has_interpreter(supervisor))
        interpreter_listen(&supervisor->interpreter, &supervisor->batches, &supervisor->outbox);
    const bool busy = supervisor->state == KILLED || supervisor->batches.count > 0 ||
                      outbox_unfinished(&supervisor->outbox).size > 0;
    if (has_interpreter(supervisor) && (busy || !interpreter_is_ready(interpreter)))
        dismiss_interpreter(supervisor);
    batches_clear(&supervisor->batches);
    requests_clear(&supervisor->requests);
    supervisor->blame = (struct blame){0};
    supervisor->ending = (struct ending){END_ITS_OWN, NO_TASK, true};
    if (!has_interpreter(supervisor))
        enter(supervisor, ABSENT);
}

void supervisor_halt(struct supervisor *supervisor)
{
    drop_work(supervisor);
    outbox_add(&supervisor->outbox, RECORD_HALTED, (struct bytes){0});
}

void supervisor_end(struct supervisor *supervisor)
{
    drop_work(supervisor);
    outbox_clear(&supervisor->outbox);
    supervisor->rules = (struct rules){0};
    supervisor->in_job = supervisor->job_failed = false;
    supervisor->interpreter.resident = 0;
    if (has_interpreter(supervisor))
        enter(supervisor, supervisor->interpreter.process.channel->retired ? RETIRING : IDLE);
}

void supervisor_free(struct supervisor *supervisor)
{
    if (!supervisor)
        return;
    /* One that has served gets a moment to flush files that its script left open. */
    struct process *process = &supervisor->interpreter.process;
    if (has_interpreter(supervisor) && process->channel->jobs_ready > 0 &&
        supervisor->batches.count == 0)
        process_hang_up(process, supervisor->options.attachment == UNDER_GDB ? INFINITY : 2);
    dismiss_interpreter(supervisor);
    batches_clear(&supervisor->batches);
    requests_clear(&supervisor->requests);
    buffer_free(&supervisor->outbox.records);
    free(supervisor);
}

size_t supervisor_batches(const struct supervisor *supervisor)
{
    return supervisor->batches.count;
}

bool supervisor_is_ready(const struct supervisor *supervisor)
{
    return supervisor->state == SERVING;
}

bool supervisor_awaits_answer(const struct supervisor *supervisor)
{
    return supervisor->interpreter.question != 0;
}

size_t supervisor_arriving(const struct supervisor *supervisor)
{
    return outbox_unfinished(&supervisor->outbox).size;
}
