#ifndef ENGINE_SCHEDULER_H
#define ENGINE_SCHEDULER_H

/* Decides who gets how many tasks. It is pure: events in, actions out, no clock and no I/O. It
 * deals in counts; the caller keeps the tasks, giving out returned ones before new ones.
 *
 * A worker is
 *     idle       it holds no task
 *     hungry     it is down to its last batch, so another is prefetched while there are new tasks
 *     fed        it holds two batches
 * and, apart from that, a creditor while it may hold tasks that it has not started. Once there are
 * no new tasks, each idle worker causes a recall from the creditor that was fed longest ago. */

#include <stdbool.h>
#include <stdint.h>

enum action_kind {
    ACTION_WAIT,
    ACTION_SEND,   /* up to `count` tasks; answer with scheduler_sent before asking again */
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

/* `dry` says that the source has no more new tasks; only then may `count` be 0. */
void scheduler_sent(struct scheduler *scheduler, uint32_t worker, uint32_t count, bool dry);

/* `seconds` and `bytes` are the sums over these tasks and their results. */
void scheduler_finished(struct scheduler *scheduler, uint32_t worker, uint32_t count,
                        double seconds, uint64_t bytes);
void scheduler_returned(struct scheduler *scheduler, uint32_t worker, uint32_t count);

uint32_t scheduler_held(const struct scheduler *scheduler, uint32_t worker);

#endif
