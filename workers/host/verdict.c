#include <signal.h>

#include "base/clock.h"
#include "base/units.h"
#include "host/state.h"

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

static bool is_over_memory(const struct host *host)
{
    return host->sentence == KILLED_FOR_MEMORY || host->process.channel->over_memory;
}

static void describe_death(const struct host *host, struct error *words)
{
    if (is_over_memory(host))
        error_set(words, "exceeded the memory limit of %s", units_size(host->rules.memory).text);
    else
        process_describe_end(&host->process, words);
}

void verdict_fail_job(struct host *host, const char *why)
{
    host->report.size = host->whole;
    record_put(&host->report, RECORD_FAILED, bytes_of(why), (struct bytes){0});
    host_reported(host, true);
    host->broken = true;
}

/* It died outside any task. One from outside may be chance, so it gets more tries. */
static void judge_start(struct host *host, double grace)
{
    const bool certain = is_over_memory(host) || host->options.attachment != DETACHED;
    const unsigned tries = certain ? 1 : grace > 0 ? 10 : 2;
    if (++host->vain_starts < tries)
        return;
    struct verdict *verdict = &host->verdict;
    *verdict = (struct verdict){clock_seconds() + grace, .of_job = true};
    describe_death(host, &verdict->words);
    const int printed = (int)strlen(host->capture.last);
    error_set(&verdict->words, "the interpreter cannot start: it %s%s%.*s", verdict->words.text,
              printed ? ", after printing:\n" : "", printed ? printed - 1 : 0, host->capture.last);
}

static void judge_task(struct host *host, double grace)
{
    struct verdict *verdict = &host->verdict;
    struct batch *batch = &host->batches.held[0];
    const int64_t since = host->process.channel->since;
    const bool timed_out = host->sentence == KILLED_FOR_TIME;
    host->vain_starts = 0;
    if (timed_out && since != host->sentenced_since && since != 0)
        return; /* the slow task finished after all, and this is the next */

    const int64_t nanoseconds = since > 0 ? clock_nanoseconds() - since : 0;
    *verdict = (struct verdict){.outcome = {timed_out ? TASK_TIMEOUT : TASK_CRASH, batch->attempt,
                                            .nanoseconds = nanoseconds}};
    verdict->outcome.started = (int64_t)(clock_calendar() * 1e9) - nanoseconds;
    describe_death(host, &verdict->words);
    if (timed_out)
        error_set(&verdict->words, "timed out after %s", units_duration(host->rules.timeout).text);
    else
        error_set(&verdict->words, "the interpreter %s", verdict->words.text);

    const bool again = !timed_out && batch->attempt <= host->rules.retries;
    struct buffer line = {0};
    buffer_printf(&line, "%s%s\n", verdict->words.text, again ? "; trying again" : "");
    record_put_numbered(&host->report, RECORD_OUTPUT, batches_first_id(&host->batches),
                        buffer_bytes(&line));
    host_reported(host, false);
    buffer_free(&line);
    if (again)
        batch->attempt++;
    else
        verdict->due = clock_seconds() + grace;
}

void verdict_reach(struct host *host)
{
    const struct channel *channel = host->process.channel;
    const bool ready = host_is_ready(host);
    const bool begun = batches_rewind(&host->batches, channel);
    const double grace =
        host->sentence == NOT_KILLED ? grace_for(process_signal(&host->process)) : 0;
    if (host->broken || !host->in_job)
        return;
    if (begun)
        judge_task(host, grace);
    else if (!ready || (!channel->retired && channel->head == 0))
        judge_start(host, grace);
}

void verdict_deliver(struct host *host)
{
    struct verdict *verdict = &host->verdict;
    if (verdict->due == 0 || clock_seconds() < verdict->due)
        return;
    verdict->due = 0;
    if (verdict->of_job) {
        verdict_fail_job(host, verdict->words.text);
        return;
    }
    verdict->outcome.message = bytes_of(verdict->words.text);
    record_begin_result(&host->report, batches_first_id(&host->batches), &verdict->outcome);
    batches_drop_first(&host->batches);
    host_reported(host, true);
}
