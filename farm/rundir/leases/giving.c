/* Answers the asks that a listing shows. */

#include <math.h>

#include "rundir/leases/protocol_state.h"

const struct answer *giving_find(const struct answer *answers, size_t count, const struct ask *ask)
{
    for (size_t i = 0; i < count; i++)
        if (answers[i].to == ask->from && answers[i].number == ask->number)
            return &answers[i];
    return NULL;
}

static const struct ask *find_ask(const struct listing *listing, uint64_t self,
                                  const struct answer *answer)
{
    for (size_t i = 0; i < listing->ask_count; i++)
        if (listing->asks[i].to == self && giving_find(answer, 1, &listing->asks[i]))
            return &listing->asks[i];
    return NULL;
}

/* A job withdraws its ask once its own lease shows the gift. If it went without doing so, the gift
 * comes back. */
static void retire_answers(struct protocol *protocol, const struct listing *listing)
{
    size_t count;
    size_t kept = 0;
    struct answer *answers = protocol_answers(protocol, &count);
    for (size_t i = 0; i < count; i++) {
        const struct ask *ask = find_ask(listing, protocol->setup.job, &answers[i]);
        if (ask && peers_find(&protocol->peers, ask->from)) {
            answers[kept++] = answers[i];
        } else if (ask) {
            protocol_acquire(protocol, answers[i].gift);
            protocol_add_step(protocol, (struct step){STEP_WITHDRAW, .ask = *ask});
        }
    }
    protocol->answers.size = kept * sizeof *answers;
}

static bool is_unanswered(const struct protocol *protocol, const struct ask *ask)
{
    size_t count;
    const struct answer *answers = protocol_answers(protocol, &count);
    return ask->to == protocol->setup.job && !giving_find(answers, count, ask) &&
           peers_find(&protocol->peers, ask->from);
}

/* The load of a worker, if this job and all that ask it share alike. */
static double even_load(const struct protocol *protocol, const struct listing *listing)
{
    double load = (double)protocol_load(protocol);
    double workers = (double)protocol->setup.workers;
    for (size_t i = 0; i < listing->ask_count; i++) {
        if (is_unanswered(protocol, &listing->asks[i])) {
            load += (double)listing->asks[i].load;
            workers += (double)listing->asks[i].workers;
        }
    }
    return load / workers;
}

void giving_answer(struct protocol *protocol, const struct listing *listing)
{
    retire_answers(protocol, listing);
    const double even = even_load(protocol, listing);
    const bool generous = protocol_spare(protocol) > 0;
    /* Tasks that seem too quick to be worth sharing may yet prove slow, so the asker waits. */
    const bool final =
        protocol_has_work(protocol) && protocol_load(protocol) <= protocol->setup.workers;
    for (size_t i = 0; i < listing->ask_count; i++) {
        const struct ask *ask = &listing->asks[i];
        /* Tasks that are to come back from the workers are worth waiting for. */
        if (!is_unanswered(protocol, ask) ||
            (protocol->share.stock == 0 && protocol_spare(protocol) > 0))
            continue;
        /* An odd task moves only to an idle worker, or it would go to and fro. */
        const double fair = even * (double)ask->workers;
        const double due =
            (ask->load < ask->workers ? ceil(fair) : floor(fair)) - (double)ask->load;
        struct answer answer = {ask->from, ask->number, .final = final};
        if (generous && due > 0)
            answer.gift = share_cut(&protocol->share, (uint64_t)due);
        buffer_add(&protocol->answers, &answer, sizeof answer);
        protocol->changed = true;
        protocol->stirred = protocol->now;
    }
}
