#ifndef ENGINE_SCHEDULER_H
#define ENGINE_SCHEDULER_H

/* Decides who gets how many tasks. It is pure: events in, actions out, no clock and no I/O. It
 * deals in counts, and the caller keeps the tasks.
 *
 * A worker is
 *     idle       it holds no task
 *     hungry     it is down to its last batch, so another is prefetched while there are new tasks
 *     fed        it holds two batches
 * and, apart from that, a creditor while it may hold tasks that it has not started. While there are
 * no new tasks, each idle worker causes a recall from the creditor that was fed longest ago.
 *
 * Tasks that are bound to a worker go to it once it holds no others. It gets no others meanwhile,
 * and is no creditor while it holds them, so a recall never meets one. */

#include <stdbool.h>
#include <stdint.h>

/* What a source of new tasks has. */
enum supply { SUPPLY_MORE, SUPPLY_LATER, SUPPLY_ENDED };

/* Answer each SEND, of up to `count` tasks, with scheduler_sent before asking again. */
enum action_kind {
    ACTION_WAIT,
    ACTION_SEND_NEW,
    ACTION_SEND_RETURNED,
    ACTION_SEND_BOUND,
    ACTION_RECALL, /* up to `count` tasks; the answer is scheduler_returned, whenever it comes */
    ACTION_FINISH,
};

struct action {
    enum action_kind kind;
    uint32_t worker;
    uint32_t count;
};

struct scheduler;

struct scheduler *scheduler_new(uint32_t workers);
void scheduler_free(struct scheduler *scheduler);

struct action scheduler_next(struct scheduler *scheduler);

/* `count` may be 0 only if scheduler_supply has said that there are no new tasks. */
void scheduler_sent(struct scheduler *scheduler, struct action action, uint32_t count);

/* It is SUPPLY_MORE at first, and stays SUPPLY_ENDED once it is that. */
void scheduler_supply(struct scheduler *scheduler, enum supply supply);

/* `seconds` and `bytes` are the sums over these tasks and their results. */
void scheduler_finished(struct scheduler *scheduler, uint32_t worker, uint32_t count,
                        double seconds, uint64_t bytes);
void scheduler_returned(struct scheduler *scheduler, uint32_t worker, uint32_t count);

/* Causes a recall from each creditor, although no worker may be idle. */
void scheduler_recall_all(struct scheduler *scheduler);

/* One more task waits at the master for this worker. */
void scheduler_bind(struct scheduler *scheduler, uint32_t worker);

/* One task was cancelled: one that the worker held, one that waited for it, or a returned one. */
void scheduler_cancel_held(struct scheduler *scheduler, uint32_t worker);
void scheduler_cancel_bound(struct scheduler *scheduler, uint32_t worker);
void scheduler_cancel_returned(struct scheduler *scheduler);

#endif
