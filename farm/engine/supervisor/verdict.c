#include <signal.h>

#include "base/clock.h"
#include "base/units.h"
#include "engine/supervisor/state.h"
#include "engine/supervisor/supervisor.h"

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

static bool is_over_memory(const struct supervisor *supervisor)
{
    return supervisor->sentence == KILLED_FOR_MEMORY || supervisor->process.channel->over_memory;
}

static void describe_death(const struct supervisor *supervisor, struct error *words)
{
    if (is_over_memory(supervisor))
        error_set(words, "exceeded the memory limit of %s",
                  units_size(supervisor->rules.memory).text);
    else
        process_describe_end(&supervisor->process, words);
}

void verdict_fail_job(struct supervisor *supervisor, const char *why)
{
    supervisor->report.size = supervisor->whole;
    record_put(&supervisor->report, RECORD_FAILED, bytes_of(why), (struct bytes){0});
    supervisor_reported(supervisor, true);
    supervisor->broken = true;
}

/* It died outside any task. One from outside may be chance, so it gets more tries. */
static void judge_start(struct supervisor *supervisor, double grace)
{
    const bool certain = is_over_memory(supervisor) || supervisor->options.attachment != DETACHED;
    const unsigned tries = certain ? 1 : grace > 0 ? 10 : 2;
    if (++supervisor->vain_starts < tries)
        return;
    struct verdict *verdict = &supervisor->verdict;
    *verdict = (struct verdict){clock_seconds() + grace, .of_job = true};
    describe_death(supervisor, &verdict->words);
    const int printed = (int)strlen(supervisor->capture.last);
    error_set(&verdict->words, "the interpreter cannot start: it %s%s%.*s", verdict->words.text,
              printed ? ", after printing:\n" : "", printed ? printed - 1 : 0,
              supervisor->capture.last);
}

static void judge_task(struct supervisor *supervisor, double grace)
{
    struct verdict *verdict = &supervisor->verdict;
    struct batch *batch = &supervisor->batches.held[0];
    const int64_t since = supervisor->process.channel->since;
    const bool timed_out = supervisor->sentence == KILLED_FOR_TIME;
    supervisor->vain_starts = 0;
    if (timed_out && since != supervisor->sentenced_since && since != 0)
        return; /* the slow task finished after all, and this is the next */

    const int64_t nanoseconds = since > 0 ? clock_nanoseconds() - since : 0;
    *verdict = (struct verdict){.outcome = {timed_out ? TASK_TIMEOUT : TASK_CRASH, batch->attempt,
                                            .nanoseconds = nanoseconds}};
    verdict->outcome.started = (int64_t)(clock_calendar() * 1e9) - nanoseconds;
    describe_death(supervisor, &verdict->words);
    if (timed_out)
        error_set(&verdict->words, "timed out after %s",
                  units_duration(supervisor->rules.timeout).text);
    else
        error_set(&verdict->words, "the interpreter %s", verdict->words.text);

    const bool again = !timed_out && batch->attempt <= supervisor->rules.retries;
    struct buffer line = {0};
    buffer_printf(&line, "%s%s\n", verdict->words.text, again ? "; trying again" : "");
    record_put_numbered(&supervisor->report, RECORD_OUTPUT, batches_first_id(&supervisor->batches),
                        buffer_bytes(&line));
    supervisor_reported(supervisor, false);
    buffer_free(&line);
    if (again)
        batch->attempt++;
    else
        verdict->due = clock_seconds() + grace;
}

void verdict_reach(struct supervisor *supervisor)
{
    const struct channel *channel = supervisor->process.channel;
    const bool ready = supervisor_is_ready(supervisor);
    const bool begun = batches_rewind(&supervisor->batches, channel);
    const double grace =
        supervisor->sentence == NOT_KILLED ? grace_for(process_signal(&supervisor->process)) : 0;
    if (supervisor->broken || !supervisor->in_job)
        return;
    if (begun)
        judge_task(supervisor, grace);
    else if (!ready || (!channel->retired && channel->head == 0))
        judge_start(supervisor, grace);
}

void verdict_deliver(struct supervisor *supervisor)
{
    struct verdict *verdict = &supervisor->verdict;
    if (verdict->due == 0 || clock_seconds() < verdict->due)
        return;
    verdict->due = 0;
    if (verdict->of_job) {
        verdict_fail_job(supervisor, verdict->words.text);
        return;
    }
    verdict->outcome.message = bytes_of(verdict->words.text);
    record_begin_result(&supervisor->report, batches_first_id(&supervisor->batches),
                        &verdict->outcome);
    batches_drop_first(&supervisor->batches);
    supervisor_reported(supervisor, true);
}
