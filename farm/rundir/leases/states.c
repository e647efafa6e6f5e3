/* A job's own work, its state, and the course of a look. */

#include <math.h>
#include <stdlib.h>

#include "rundir/leases/protocol_state.h"

/* All in seconds. */
static const double calm_look = 1;
static const double quick_look = 0.25;
static const double unsettled = 3;    /* looks stay quick this long after a change */
static const double longest_step = 2; /* more between two looks was a suspension */
static const double short_stock = 4;  /* a job whose stock lasts less asks for more */
static const double least_spare =
    0.3;                            /* one whose stock lasts less is done before a gift arrives */
static const double most_ahead = 1; /* the work that may wait at a worker */

uint64_t protocol_load(const struct protocol *protocol)
{
    return protocol->share.stock + protocol->taken;
}

bool protocol_has_work(const struct protocol *protocol)
{
    size_t count;
    const struct answer *answers = protocol_answers(protocol, &count);
    for (size_t i = 0; i < count; i++)
        if (!task_block_is_empty(answers[i].gift))
            return true;
    return protocol_load(protocol) > 0;
}

/* Quick tasks may be followed by slow ones, which show only in that nothing finishes. */
static double task_length(const struct protocol *protocol)
{
    return fmax(protocol->task_seconds, protocol->now - protocol->last_progress);
}

static double stock_lasts(const struct protocol *protocol)
{
    if (protocol->share.stock == 0)
        return 0;
    if (protocol->recorded == 0)
        return INFINITY;
    return (double)protocol->share.stock * task_length(protocol) / (double)protocol->setup.workers;
}

/* While nothing finishes, the tasks that wait at the workers count too. */
uint64_t protocol_spare(const struct protocol *protocol)
{
    const uint64_t workers = protocol->setup.workers;
    const bool slow = protocol->now > protocol->last_progress || protocol_has_excess(protocol);
    if (slow && protocol->taken > workers)
        return protocol_load(protocol) - workers;
    return stock_lasts(protocol) < least_spare ? 0 : protocol->share.stock;
}

bool protocol_is_short(const struct protocol *protocol)
{
    return stock_lasts(protocol) < short_stock;
}

bool protocol_is_unsettled(const struct protocol *protocol)
{
    return protocol->now - protocol->stirred < unsettled;
}

/* A long task waits behind another only while there are plenty. */
static uint64_t most_to_take(const struct protocol *protocol)
{
    const uint64_t workers = protocol->setup.workers;
    const double ahead =
        fmax(floor(most_ahead / task_length(protocol)), protocol_load(protocol) > 3 * workers);
    return protocol->peers.count == 0 || ahead > UINT32_MAX ? UINT64_MAX
                                                            : workers * (1 + (uint64_t)ahead);
}

void protocol_enter(struct protocol *protocol, enum protocol_state state)
{
    if (state == protocol->state)
        return;
    protocol->state = state;
    protocol->changed = true;
    protocol->stirred = protocol->now;
    if (state == PROTOCOL_WORKING) {
        protocol->asked_idle = protocol->refused = false;
        protocol->deserted = NAN;
        protocol->next_check = protocol->now;
        protocol->last_progress = protocol->now;
    } else if (state == PROTOCOL_IDLE) {
        share_clear(&protocol->share);
    }
}

void protocol_update_state(struct protocol *protocol)
{
    if (protocol_has_work(protocol))
        protocol_enter(protocol, PROTOCOL_WORKING);
    else if (protocol->state == PROTOCOL_WORKING)
        protocol_enter(protocol, PROTOCOL_IDLE);
}

void protocol_acquire(struct protocol *protocol, struct task_block block)
{
    block.end = block.end < protocol->setup.tasks ? block.end : protocol->setup.tasks;
    if (block.first >= block.end)
        return;
    share_add(&protocol->share, block);
    protocol->changed = true;
    protocol->stirred = protocol->now;
}

struct protocol *protocol_new(const struct protocol_setup *setup, double now)
{
    struct protocol *protocol = malloc(sizeof *protocol);
    if (!protocol)
        return NULL;
    *protocol = (struct protocol){*setup,
                                  PROTOCOL_IDLE,
                                  {.wanted = setup->wanted},
                                  .most_taken = UINT64_MAX,
                                  .last_visited = setup->job,
                                  .deserted = NAN,
                                  .clock = now - quick_look};
    if (setup->opener == setup->job)
        protocol_acquire(protocol, (struct task_block){.end = setup->tasks});
    protocol_update_state(protocol);
    protocol->changed = false;
    return protocol;
}

void protocol_free(struct protocol *protocol)
{
    if (!protocol)
        return;
    share_clear(&protocol->share);
    free(protocol->peers.items);
    buffer_free(&protocol->answers);
    buffer_free(&protocol->steps);
    free(protocol);
}

bool protocol_take(struct protocol *protocol, uint64_t *task)
{
    if (protocol->taken >= protocol->most_taken || !share_take(&protocol->share, task))
        return false;
    protocol->taken++;
    return true;
}

void protocol_finished(struct protocol *protocol, double seconds)
{
    const double weight = protocol->recorded++ == 0 ? 1 : 0.125;
    protocol->task_seconds += weight * (seconds - protocol->task_seconds);
    protocol->taken--;
    protocol->progressed = true;
}

uint64_t protocol_taken(const struct protocol *protocol)
{
    return protocol->taken;
}

bool protocol_has_excess(const struct protocol *protocol)
{
    return protocol->taken > protocol->most_taken;
}

void protocol_restore(struct protocol *protocol, uint64_t task)
{
    protocol->taken--;
    share_restore(&protocol->share, task);
    protocol->changed = true;
}

bool protocol_is_due(const struct protocol *protocol, double now)
{
    if (protocol->state == PROTOCOL_FINISHED)
        return false;
    if (protocol->state == PROTOCOL_WORKING && !protocol_has_work(protocol))
        return true;
    /* Near the end others will ask, and should not wait long for the answer. */
    const bool ending =
        protocol->peers.count > 0 && protocol_is_short(protocol) && protocol->progressed;
    return now - protocol->clock >=
           (ending || protocol_is_unsettled(protocol) ? quick_look : calm_look);
}

void protocol_listed(struct protocol *protocol, double now, const struct listing *listing)
{
    protocol->now += fmin(now - protocol->clock, longest_step);
    protocol->clock = now;
    if (protocol->progressed)
        protocol->last_progress = protocol->now;
    protocol->progressed = false;
    protocol->looking = true;
    peers_update(&protocol->peers, listing, protocol->setup.job);
    protocol->most_taken = most_to_take(protocol);
    giving_answer(protocol, listing);
    protocol_update_state(protocol);
    if (protocol->ask.to && !peers_find(&protocol->peers, protocol->ask.to))
        seeking_withdraw(protocol);
    watching_plan(protocol);
}

void protocol_evicted(struct protocol *protocol)
{
    share_clear(&protocol->share);
    protocol->answers.size = 0;
    protocol->changed = true;
    if (protocol->ask.to)
        seeking_withdraw(protocol);
    seeking_refresh(protocol);
}

struct step protocol_next(struct protocol *protocol)
{
    while (protocol->state != PROTOCOL_FINISHED) {
        const struct step *steps = (const struct step *)protocol->steps.data;
        if (protocol->steps_done < protocol->steps.size / sizeof *steps) {
            const struct step step = steps[protocol->steps_done++];
            protocol->changed &= step.kind != STEP_PUBLISH;
            return step;
        }
        protocol->steps.size = protocol->steps_done = 0;
        if (protocol->changed) {
            protocol->changed = false;
            return (struct step){.kind = STEP_PUBLISH};
        }
        if (!protocol->looking)
            break;
        protocol->looking = false;
        seeking_act(protocol);
    }
    return (struct step){.kind = STEP_WAIT};
}

enum protocol_state protocol_state(const struct protocol *protocol)
{
    return protocol->state;
}

struct lease protocol_lease(const struct protocol *protocol)
{
    struct lease lease = {.round = protocol->setup.round,
                          .state = protocol->state == PROTOCOL_WORKING ? LEASE_WORKING : LEASE_IDLE,
                          .workers = protocol->setup.workers,
                          .spare = protocol_spare(protocol),
                          .recorded = protocol->recorded,
                          .blocks = share_blocks(&protocol->share),
                          .block_count = share_block_count(&protocol->share)};
    lease.answers = protocol_answers(protocol, &lease.answer_count);
    return lease;
}

size_t protocol_peers(const struct protocol *protocol)
{
    return protocol->peers.count;
}

uint64_t protocol_heard(const struct protocol *protocol)
{
    return protocol->peers.heard;
}
