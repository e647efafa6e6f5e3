#ifndef HOST_SOLO_H
#define HOST_SOLO_H

/* An interpreter used directly, one task at a time, by a caller who waits. */

#include "base/error.h"
#include "host/host.h"

struct solo {
    struct host *host;
    struct rules rules;
    struct bytes setup;
    struct buffer report;
    struct buffer output; /* what the latest call printed */
};

/* Returns once the set-up has run. It is borrowed until solo_close, which is due either way. */
bool solo_open(struct solo *solo, const struct host_options *options, const struct rules *rules,
               struct bytes setup, struct error *error);

/* The outcome is valid until the next call. False only if no interpreter could be started. */
bool solo_run(struct solo *solo, const struct task *task, struct outcome *outcome,
              struct error *error);

void solo_close(struct solo *solo);

#endif
