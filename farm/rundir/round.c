#include "rundir/round.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/container.h"
#include "engine/convert.h"
#include "rundir/activity.h"
#include "rundir/checkpoints.h"
#include "rundir/chore.h"
#include "rundir/code_handler.h"
#include "rundir/output_log.h"
#include "rundir/sourced.h"

enum { POURING_BYTES = 2 << 20 };

struct state {
    const struct rundir *run;
    struct team *team;
    const struct round_plan *plan;
    struct task_source source;
    struct task_sink sink;
    uint64_t failures;
    uint32_t *hosts; /* by rank: the host's number + 1, or 0 */
    struct output_log log;
    struct chore syncing;
    bool broken;
    bool checked; /* since the last pause, that this job may still write */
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

static bool is_over(const struct state *state)
{
    const enum protocol_state standing = protocol_state(state->team->protocol);
    return standing == PROTOCOL_RELIEVED || standing == PROTOCOL_FINISHED;
}

static enum supply next_task(struct task_source *source, struct task *task)
{
    struct state *state = CONTAINER_OF(source, struct state, source);
    struct ledger *ledger = state->run->ledger;
    uint64_t id;
    struct row row;
    if (state->broken || !team_take(state->team, &id) ||
        !check(state, ledger_take(ledger, id, &row, &state->latest)))
        return is_over(state) ? SUPPLY_ENDED : SUPPLY_LATER;
    *task = (struct task){id, row.identity, id % ledger->reps + 1, row.fields};
    return SUPPLY_MORE;
}

static void take_back(struct task_source *source, uint64_t id)
{
    team_restore(CONTAINER_OF(source, struct state, source)->team, id);
}

static bool has_too_many_failures(const struct state *state)
{
    return state->plan->max_failures > 0 && state->failures >= state->plan->max_failures;
}

/* The job may have been suspended since the last pause, for any length of time. */
static bool may_write(struct state *state)
{
    if (!state->checked)
        check(state, team_check(state->team, &state->latest));
    state->checked = true;
    return !state->team->ousted;
}

static bool take_result(struct task_sink *sink, const struct result *result)
{
    struct state *state = state_of(sink);
    struct ledger *ledger = state->run->ledger;
    uint32_t *host = &state->hosts[result->rank];
    uint32_t number;
    if (!may_write(state))
        return false;
    team_finish(state->team, result->id, (double)result->outcome.nanoseconds * 1e-9);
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
    return may_write(state) &&
           check(state, output_log_add(&state->log, id, rank, lines, &state->latest));
}

static bool take_source(struct task_sink *sink, struct bytes name, struct bytes path,
                        struct bytes content)
{
    struct state *state = state_of(sink);
    return may_write(state) &&
           check(state, sourced_add(state->run, name, path, content, &state->latest));
}

static void remind(struct task_sink *sink, const char *words)
{
    struct notice notice = {0};
    error_set(&notice.words, "%s", words);
    state_of(sink)->plan->observer->note(&notice);
}

/* Other hosts must see all of this job's work by the time that its lease says it has none. */
static bool flush(struct state *state)
{
    struct ledger *ledger = state->run->ledger;
    const bool settling = state->team->shared && protocol_load(state->team->protocol) == 0;
    return may_write(state) &&
           check(state,
                 (settling ? output_log_settle : output_log_flush)(&state->log, &state->latest)) &&
           check(state, (settling ? ledger_sync : ledger_flush)(ledger, &state->latest));
}

/* Tasks that are still running when the run is complete were finished by other jobs. */
static bool pause_round(struct task_sink *sink, struct master *master)
{
    struct state *state = state_of(sink);
    struct observer *observer = state->plan->observer;
    const struct protocol *protocol = state->team->protocol;
    const bool ok =
        flush(state) && !state->broken && check(state, team_look(state->team, &state->latest));
    state->checked = false;
    if (protocol_has_excess(protocol))
        master_recall(master);
    return ok && observer->watch(observer, state->run->ledger) &&
           !(is_over(state) && protocol_taken(protocol) > 0);
}

static void end_round(struct state *state, bool stopped)
{
    struct ledger *ledger = state->run->ledger;
    state->plan->observer->watch(state->plan->observer, ledger);
    if (!may_write(state))
        return;
    check(state, output_log_settle(&state->log, &state->latest));
    check(state,
          ledger_end_round(ledger, stopped, &state->latest) && ledger_sync(ledger, &state->latest));
}

/* Once a second, and more often while results pour in, or the last sync would hold up the end. */
static void sync_journal(struct chore *chore)
{
    struct journal *journal = &CONTAINER_OF(chore, struct state, syncing)->run->ledger->journal;
    chore->interval = journal->size - journal->synced > POURING_BYTES ? CHORE_SYNC_INTERVAL : 1;
    journal_sync(journal);
}

static enum run_status conclude(const struct state *state, enum run_status status,
                                const struct error *failure, struct error *error)
{
    if (state->broken) {
        *error = state->cause;
        return RUN_BROKEN;
    }
    if (status != RUN_REFUSED && status != RUN_BROKEN && has_too_many_failures(state)) {
        error_set(error, "stopped after %" PRIu64 " failed task%s", state->failures,
                  state->failures == 1 ? "" : "s");
        return RUN_FAILURES;
    }
    *error = *failure;
    return status;
}

enum run_status round_run(rankfarm_farm *farm, const struct rundir *run, struct team *team,
                          const struct round_plan *plan, struct error *error)
{
    struct ledger *ledger = run->ledger;
    const struct round round = {(int64_t)(clock_calendar() * 1e9),
                                (uint64_t)rankfarm_farm_workers(farm),
                                ledger_count_wanted(ledger, plan->retry_failed)};
    if (round.planned == 0)
        return RUN_DONE;
    struct state state = {run, team, plan, .hosts = calloc(round.workers + 1, sizeof(uint32_t))};
    if (!state.hosts)
        return error_memory(error), RUN_BROKEN;
    output_log_open(&state.log, run);

    struct error failure = {{0}};
    enum run_status status = RUN_STOPPED;
    if (check(&state, ledger_begin_round(ledger, &round, &state.latest)) &&
        check(&state, chore_start_every(&state.syncing, CHORE_SYNC_INTERVAL, sync_journal,
                                        &state.latest))) {
        const struct rules rules = rules_in(&plan->job);
        struct activity activity;
        struct checkpoints checkpoints;
        activity_open(&activity, run, plan->handlers);
        checkpoints_open(&checkpoints, run, team, plan->observer->note, &activity.handler);
        struct code_handler code =
            code_handler_open(run, plan->observer->note, &checkpoints.handler);
        state.source = (struct task_source){next_task, take_back};
        state.sink = (struct task_sink){.result = take_result,
                                        .output = take_output,
                                        .sourced = take_source,
                                        .remind = remind,
                                        .pause = pause_round,
                                        .wake = plan->wake,
                                        .handlers = &code.handler};
        status = master_run(farm, &rules, bytes_in(plan->job.setup), &state.source, &state.sink,
                            &failure);
        code_handler_close(&code);
        activity_close(&activity);
        chore_stop(&state.syncing);
        if (status == RUN_STOPPED && is_over(&state))
            status = RUN_DONE;
        end_round(&state, status != RUN_DONE);
        check(&state, checkpoints_close(&checkpoints, &state.latest));
    }
    output_log_close(&state.log);
    free(state.hosts);
    return conclude(&state, status, &failure, error);
}
