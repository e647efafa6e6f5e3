#ifndef ENGINE_DIRECT_H
#define ENGINE_DIRECT_H

/* An interpreter used directly, one task at a time, by a caller who waits. */

#include "base/error.h"
#include "engine/supervisor/supervisor.h"

/* For a caller who may not want to wait for ever. */
struct direct_watcher {
    /* Called many times a second, with words about a long wait or else NULL. False gives up. */
    bool (*watch)(struct direct_watcher *watcher, const char *reminder);
};

struct direct {
    struct direct_watcher *watcher;
    struct supervisor *supervisor;
    struct rules rules;
    struct bytes setup;
    struct buffer report;
    struct buffer output; /* what the latest call printed */
};

/* Returns once the set-up has run. It is borrowed until direct_close, which is due either way.
 * `watcher` may be NULL. */
bool direct_open(struct direct *direct, const struct supervisor_options *options,
                 const struct rules *rules, struct bytes setup, struct direct_watcher *watcher,
                 struct error *error);

/* The outcome is valid until the next call. False only if no interpreter could be started. */
bool direct_run(struct direct *direct, const struct task *task, struct outcome *outcome,
                struct error *error);

void direct_close(struct direct *direct);

#endif
