#include "engine/supervisor/blame.h"

#include <signal.h>

#include "base/clock.h"
#include "base/units.h"

/* All that is known of one end. */
struct evidence {
    struct ending ending;
    const struct interpreter *interpreter;
    const struct rules *rules;
    double grace;
    struct error words; /* such as "was killed by SIGSEGV" */
};

/* A scheduler signals all of a job's processes, in no set order. If that is what ended the
 * interpreter, a halt follows within this time, and the task stays pending. */
static double grace_for(int signal)
{
    if (signal == SIGKILL)
        return 0.2;
    const bool from_outside = signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
                              signal == SIGUSR1 || signal == SIGUSR2;
    return from_outside ? 2 : 0;
}

static void describe(struct evidence *evidence)
{
    struct error *words = &evidence->words;
    switch (evidence->ending.cause) {
    case END_TIMEOUT:
        error_set(words, "timed out after %s", units_duration(evidence->rules->timeout).text);
        break;
    case END_MEMORY:
        error_set(words, "exceeded the memory limit of %s",
                  units_size(evidence->rules->memory).text);
        break;
    case END_DAMAGE:
        error_set(words, "overwrote the memory that carries its results, as faulty compiled code "
                         "can");
        break;
    case END_STUCK:
        error_set(words, "stopped responding between tasks");
        break;
    default:
        process_describe_end(&evidence->interpreter->process, words);
        evidence->grace = grace_for(process_signal(&evidence->interpreter->process));
    }
}

static void log_line(struct outbox *outbox, uint64_t task, const char *text, const char *sequel)
{
    struct error line;
    error_set(&line, "%.1900s%s\n", text, sequel);
    outbox_add_numbered(outbox, RECORD_OUTPUT, task, bytes_of(line.text));
}

/* A signal from outside may have nothing to do with the script, so it earns more tries. */
static void blame_job(struct blame *blame, const struct evidence *evidence)
{
    const bool certain = evidence->ending.cause == END_MEMORY ||
                         evidence->interpreter->process.attachment != DETACHED;
    const unsigned tries = certain ? 1 : evidence->grace > 0 ? 10 : 2;
    if (++blame->failed_starts < tries)
        return;
    const char *last = evidence->interpreter->capture.last;
    const int printed = (int)strlen(last);
    error_set(&blame->words, "the interpreter cannot start: it %s%s%.*s", evidence->words.text,
              printed ? ", after printing:\n" : "", printed ? printed - 1 : 0, last);
    blame->of_job = true;
    blame->due = clock_seconds() + evidence->grace;
}

static void blame_task(struct blame *blame, const struct evidence *evidence,
                       struct batches *batches, struct outbox *outbox)
{
    const struct interpreter *interpreter = evidence->interpreter;
    const uint64_t task = batches_first_id(batches);
    const bool timed_out = evidence->ending.cause == END_TIMEOUT;
    struct attempts *attempts = &batches->held[0].attempts;
    attempts->lost++;
    /* Memory may be what earlier tasks left behind, so only a new interpreter's verdict is final.
     */
    const bool in_doubt = evidence->ending.cause == END_MEMORY && interpreter->results > 0;
    const bool again =
        !timed_out && (++attempts->lost_in_a_row <= evidence->rules->retries || in_doubt);
    error_set(&blame->words, "%s%s", timed_out ? "" : "the interpreter ", evidence->words.text);
    log_line(outbox, task, blame->words.text, again ? "; trying again" : "");
    blame->failed_starts = 0;
    if (again)
        return;
    const double seconds = interpreter->task == task ? interpreter->task_seconds : 0;
    blame->outcome = (struct outcome){timed_out ? TASK_TIMEOUT : TASK_CRASH, attempts->lost,
                                      .started = (int64_t)((clock_calendar() - seconds) * 1e9),
                                      .nanoseconds = (int64_t)(seconds * 1e9)};
    blame->of_job = false;
    blame->due = clock_seconds() + evidence->grace;
}

void blame_assign(struct blame *blame, struct ending ending, const struct interpreter *interpreter,
                  const struct rules *rules, struct batches *batches, struct outbox *outbox)
{
    const struct channel *channel = interpreter->process.channel;
    const bool in_lockstep = interpreter->results < blame->lockstep;
    blame->lockstep = 0;
    if (interpreter->results > 0)
        blame->failed_starts = 0;
    if (ending.cause == END_UNWANTED)
        return;
    if (interpreter->damaged)
        ending.cause = END_DAMAGE;
    else if (ending.cause == END_ITS_OWN && rules->memory > 0 && channel->over_memory)
        ending = (struct ending){END_MEMORY, channel->current, ending.was_ready};
    struct evidence evidence = {ending, interpreter, rules, .grace = 0};
    describe(&evidence);

    /* The memory may be an earlier job's, so a new interpreter has to confirm it. */
    if (ending.cause == END_MEMORY && interpreter->jobs > 1)
        return;

    /* Finished results may have been lost, and then the first task that is left is not the guilty
     * one. So the next interpreter goes on only when each result is in. */
    const bool unreliable = ending.cause == END_DAMAGE || ending.cause == END_STUCK;
    if (unreliable && !in_lockstep && batches->count > 0) {
        blame->lockstep = batches_unfinished(batches);
        return;
    }

    /* 1. Task A passes a limit. 2. A finishes, and B starts. 3. The kill arrives. B is innocent. */
    const bool over_limit = ending.cause == END_TIMEOUT || ending.cause == END_MEMORY;
    const bool on_task = batches_first_is_claimed(batches, channel) &&
                         (!over_limit || ending.task == batches_first_id(batches));
    if (unreliable ? ending.was_ready && batches->count > 0 : on_task)
        blame_task(blame, &evidence, batches, outbox);
    else if (!ending.was_ready || interpreter->results == 0)
        blame_job(blame, &evidence);
}
