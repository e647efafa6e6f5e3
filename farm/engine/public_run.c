/* rankfarm_farm_run: the public source and sink, as the master's. */

#include "base/container.h"
#include "engine/convert.h"
#include "engine/farm.h"

struct adapter {
    struct task_source source;
    struct task_sink sink;
    rankfarm_source given_source;
    rankfarm_sink given_sink;
};

static enum supply next_task(struct task_source *source, struct task *task)
{
    const rankfarm_source *given = &CONTAINER_OF(source, struct adapter, source)->given_source;
    rankfarm_task next = {0};
    if (!given->next || !given->next(given->context, &next))
        return SUPPLY_ENDED;
    *task = (struct task){next.id,
                          {next.identity[0], next.identity[1]},
                          next.rep ? next.rep : 1,
                          bytes_in(next.arguments)};
    if (hash_equal(task->identity, (struct hash){0}))
        task->identity.low = next.id + 1;
    return SUPPLY_MORE;
}

static const rankfarm_sink *given_of(struct task_sink *sink)
{
    return &CONTAINER_OF(sink, struct adapter, sink)->given_sink;
}

static bool pass_result(struct task_sink *sink, const struct result *result)
{
    const rankfarm_sink *given = given_of(sink);
    const struct outcome *outcome = &result->outcome;
    const rankfarm_result passed = {result->id,
                                    (rankfarm_outcome)outcome->status,
                                    bytes_out(outcome->value),
                                    bytes_out(outcome->message),
                                    outcome->warnings,
                                    outcome->attempts,
                                    outcome->started,
                                    outcome->nanoseconds,
                                    result->rank,
                                    result->host};
    return !given->result || given->result(given->context, &passed);
}

static bool pass_output(struct task_sink *sink, uint64_t id, int rank, struct bytes lines)
{
    const rankfarm_sink *given = given_of(sink);
    return !given->output || given->output(given->context, id, rank, bytes_out(lines));
}

static bool pass_sourced(struct task_sink *sink, struct bytes name, struct bytes path,
                         struct bytes content)
{
    const rankfarm_sink *given = given_of(sink);
    return !given->sourced ||
           given->sourced(given->context, bytes_out(name), bytes_out(path), bytes_out(content));
}

static bool pass_pause(struct task_sink *sink, struct master *master)
{
    (void)master;
    const rankfarm_sink *given = given_of(sink);
    return !given->pause || given->pause(given->context);
}

static enum run_status lead(struct rankfarm_farm *farm, const rankfarm_job *job,
                            const rankfarm_source *source, const rankfarm_sink *sink,
                            struct error *error)
{
    struct adapter adapter = {
        {.next = next_task},
        {pass_result, .output = pass_output, .sourced = pass_sourced, .pause = pass_pause},
        source ? *source : (rankfarm_source){0},
        sink ? *sink : (rankfarm_sink){0}};
    struct buffer made = {0};
    if (job->setup.size == 0)
        setup_in(job->code, job->function ? job->function : "task", &made);
    const struct rules rules = rules_in(job);
    const enum run_status status =
        master_run(farm, &rules, job->setup.size > 0 ? bytes_in(job->setup) : buffer_bytes(&made),
                   &adapter.source, &adapter.sink, error);
    if (!farm->lost) /* or MPI may still be sending it */
        buffer_free(&made);
    return status;
}

rankfarm_status rankfarm_farm_run(rankfarm_farm *farm, const rankfarm_job *job,
                                  const rankfarm_source *source, const rankfarm_sink *sink,
                                  rankfarm_error *public_error)
{
    static const rankfarm_job no_job;
    struct error error;
    const enum run_status status = link_rank(farm->link) == 0
                                       ? lead(farm, job ? job : &no_job, source, sink, &error)
                                       : rank_serve(farm, &error);
    if (status != RUN_DONE)
        error_out(&error, public_error);
    return (rankfarm_status)status;
}
