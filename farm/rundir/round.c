#include "rundir/round.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "rundir/output_log.h"
#include "rundir/sourced.h"

struct state {
    const struct rundir *run;
    struct claim *claim;
    const struct round_plan *plan;
    uint64_t next;
    uint64_t failures;
    uint32_t *hosts; /* by rank: the host's number + 1, or 0 */
    struct output_log log;
    bool broken;
    bool lost_claim;
    struct error cause;
    struct error latest; /* after the first failure, later ones are only its echoes */
};

static bool check(struct state *state, bool ok)
{
    if (!ok && !state->broken) {
        state->broken = true;
        state->cause = state->latest;
    }
    return ok;
}

static bool is_wanted(const struct state *state, enum task_status status)
{
    return status == TASK_PENDING || (status != TASK_OK && state->plan->retry_failed);
}

static bool next_task(void *context, rankfarm_task *task)
{
    struct state *state = context;
    struct ledger *ledger = state->run->ledger;
    while (state->next < ledger->tasks && !is_wanted(state, ledger_status(ledger, state->next)))
        state->next++;
    struct row row;
    if (state->next == ledger->tasks ||
        !check(state, ledger_take(ledger, state->next, &row, &state->latest)))
        return false;
    *task = (rankfarm_task){state->next,
                            {row.fields.data, row.fields.size},
                            {row.identity.low, row.identity.high},
                            state->next % ledger->reps + 1};
    state->next++;
    return true;
}

static bool has_too_many_failures(const struct state *state)
{
    return state->plan->max_failures > 0 && state->failures >= state->plan->max_failures;
}

static bool may_write(struct state *state)
{
    return !state->claim || check(state, claim_held(state->claim, &state->latest));
}

static bool take_result(void *context, const rankfarm_result *result)
{
    struct state *state = context;
    struct ledger *ledger = state->run->ledger;
    uint32_t *host = &state->hosts[result->rank];
    uint32_t number;
    if (state->lost_claim)
        return false;
    if (*host == 0) {
        if (!check(state, ledger_add_host(ledger, result->host, &number, &state->latest)))
            return false;
        *host = number + 1;
    }
    const struct outcome outcome = {(enum task_status)result->outcome,
                                    result->attempts,
                                    result->warnings,
                                    result->started,
                                    result->nanoseconds,
                                    {result->message.data, result->message.size},
                                    {result->value.data, result->value.size}};
    state->failures += outcome.status != TASK_OK;
    return check(state, result->id < ledger->tasks ||
                            error_set(&state->latest, "an interpreter sent a damaged result")) &&
           check(state, ledger_record(ledger, result->id, (uint32_t)result->rank, *host - 1,
                                      &outcome, &state->latest)) &&
           !has_too_many_failures(state);
}

static bool take_output(void *context, uint64_t id, int rank, rankfarm_bytes lines)
{
    struct state *state = context;
    return check(state, output_log_add(&state->log, id, rank,
                                       (struct bytes){lines.data, lines.size}, &state->latest));
}

static bool take_source(void *context, rankfarm_bytes name, rankfarm_bytes path,
                        rankfarm_bytes content)
{
    struct state *state = context;
    return !state->run->manifest ||
           check(state, sourced_add(state->run, (struct bytes){name.data, name.size},
                                    (struct bytes){path.data, path.size},
                                    (struct bytes){content.data, content.size}, &state->latest));
}

static bool flush(void *context)
{
    struct state *state = context;
    struct observer *observer = state->plan->observer;
    state->lost_claim = !may_write(state);
    return !state->lost_claim && check(state, ledger_flush(state->run->ledger, &state->latest)) &&
           check(state, output_log_flush(&state->log, &state->latest)) &&
           observer->watch(observer, state->run->ledger) && !state->broken;
}

static enum run_status conclude(const struct state *state, rankfarm_status status,
                                const rankfarm_error *failure, struct error *error)
{
    if (state->broken) {
        *error = state->cause;
        return RUN_BROKEN;
    }
    if (status == RANKFARM_DONE)
        return RUN_DONE;
    if (status == RANKFARM_STOPPED && has_too_many_failures(state)) {
        error_set(error, "stopped after %" PRIu64 " failed task%s", state->failures,
                  state->failures == 1 ? "" : "s");
        return RUN_FAILURES;
    }
    error_set(error, "%s", failure->text);
    return (enum run_status)status;
}

enum run_status round_run(rankfarm_farm *farm, const struct rundir *run, struct claim *claim,
                          const struct round_plan *plan, struct error *error)
{
    struct ledger *ledger = run->ledger;
    const struct round round = {
        (int64_t)(clock_calendar() * 1e9), (uint64_t)rankfarm_farm_workers(farm),
        ledger->counts[TASK_PENDING] + (plan->retry_failed ? ledger_failures(ledger) : 0)};
    if (round.planned == 0)
        return RUN_DONE;
    struct state state = {run, claim, plan, .hosts = calloc(round.workers + 1, sizeof(uint32_t))};
    if (!state.hosts)
        return error_memory(error), RUN_BROKEN;
    output_log_open(&state.log, run);

    rankfarm_error failure;
    rankfarm_status status = RANKFARM_STOPPED;
    if (check(&state, ledger_begin_round(ledger, &round, &state.latest))) {
        const rankfarm_source source = {next_task, &state};
        const rankfarm_sink sink = {take_result, take_output, take_source, flush, &state};
        status = rankfarm_farm_run(farm, &plan->job, &source, &sink, &failure);
        flush(&state);
    }
    output_log_close(&state.log);
    free(state.hosts);
    return conclude(&state, status, &failure, error);
}
