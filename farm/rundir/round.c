#include "rundir/round.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/container.h"
#include "engine/convert.h"
#include "rundir/chore.h"
#include "rundir/code_handler.h"
#include "rundir/output_log.h"
#include "rundir/sourced.h"

struct state {
    const struct rundir *run;
    struct claim *claim;
    const struct round_plan *plan;
    struct task_source source;
    struct task_sink sink;
    uint64_t next;
    uint64_t failures;
    uint32_t *hosts; /* by rank: the host's number + 1, or 0 */
    struct output_log log;
    struct chore syncing;
    bool broken;
    bool lost_claim;
    struct error cause;
    struct error latest; /* after the first failure, later ones are only its echoes */
};

static struct state *state_of(struct task_sink *sink)
{
    return CONTAINER_OF(sink, struct state, sink);
}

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

static enum supply next_task(struct task_source *source, struct task *task)
{
    struct state *state = CONTAINER_OF(source, struct state, source);
    struct ledger *ledger = state->run->ledger;
    while (state->next < ledger->tasks && !is_wanted(state, ledger_status(ledger, state->next)))
        state->next++;
    struct row row;
    if (state->next == ledger->tasks ||
        !check(state, ledger_take(ledger, state->next, &row, &state->latest)))
        return SUPPLY_ENDED;
    *task = (struct task){state->next, row.identity, state->next % ledger->reps + 1, row.fields};
    state->next++;
    return SUPPLY_MORE;
}

static bool has_too_many_failures(const struct state *state)
{
    return state->plan->max_failures > 0 && state->failures >= state->plan->max_failures;
}

static bool may_write(struct state *state)
{
    return !state->claim || check(state, claim_held(state->claim, &state->latest));
}

static bool take_result(struct task_sink *sink, const struct result *result)
{
    struct state *state = state_of(sink);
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
    state->failures += result->outcome.status != TASK_OK;
    return check(state, ledger_record(ledger, result->id, (uint32_t)result->rank, *host - 1,
                                      &result->outcome, &state->latest)) &&
           !has_too_many_failures(state);
}

static bool take_output(struct task_sink *sink, uint64_t id, int rank, struct bytes lines)
{
    struct state *state = state_of(sink);
    return check(state, output_log_add(&state->log, id, rank, lines, &state->latest));
}

static bool take_source(struct task_sink *sink, struct bytes name, struct bytes path,
                        struct bytes content)
{
    struct state *state = state_of(sink);
    return !state->run->manifest ||
           check(state, sourced_add(state->run, name, path, content, &state->latest));
}

static bool flush(struct task_sink *sink, struct master *master)
{
    (void)master;
    struct state *state = state_of(sink);
    struct observer *observer = state->plan->observer;
    state->lost_claim = !may_write(state);
    return !state->lost_claim && check(state, ledger_flush(state->run->ledger, &state->latest)) &&
           check(state, output_log_flush(&state->log, &state->latest)) &&
           observer->watch(observer, state->run->ledger) && !state->broken;
}

static void sync_journal(struct chore *chore)
{
    journal_sync(&CONTAINER_OF(chore, struct state, syncing)->run->ledger->journal);
}

static enum run_status conclude(const struct state *state, enum run_status status,
                                const struct error *failure, struct error *error)
{
    if (state->broken) {
        *error = state->cause;
        return RUN_BROKEN;
    }
    if (status == RUN_DONE)
        return RUN_DONE;
    if (status == RUN_STOPPED && has_too_many_failures(state)) {
        error_set(error, "stopped after %" PRIu64 " failed task%s", state->failures,
                  state->failures == 1 ? "" : "s");
        return RUN_FAILURES;
    }
    *error = *failure;
    return status;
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

    struct error failure = {{0}};
    enum run_status status = RUN_STOPPED;
    if (check(&state, ledger_begin_round(ledger, &round, &state.latest)) &&
        (!claim || check(&state, chore_start(&state.syncing, sync_journal, &state.latest)))) {
        const struct rules rules = rules_in(&plan->job);
        struct code_handler code = code_handler_open(run, plan->observer->note, plan->handlers);
        state.source = (struct task_source){next_task};
        state.sink = (struct task_sink){.result = take_result,
                                        .output = take_output,
                                        .sourced = take_source,
                                        .pause = flush,
                                        .wake = plan->wake,
                                        .handlers = &code.handler};
        status = master_run(farm, &rules, bytes_in(plan->job.setup), &state.source, &state.sink,
                            &failure);
        code_handler_close(&code);
        flush(&state.sink, NULL);
        chore_stop(&state.syncing);
        check(&state, !claim || (ledger_end_round(ledger, status != RUN_DONE, &state.latest) &&
                                 ledger_sync(ledger, &state.latest)));
    }
    output_log_close(&state.log);
    free(state.hosts);
    return conclude(&state, status, &failure, error);
}
