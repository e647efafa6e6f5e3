#ifndef RUNDIR_LEDGER_H
#define RUNDIR_LEDGER_H

/* The task list joined with the journal: where each task stands. Task number t is repetition
 * t % reps + 1 of row t / reps. A task's latest entry counts; entries for input that is no longer
 * in the list are passed over. A reader sees the run as it was when the ledger was opened. */

#include "base/file.h"
#include "rundir/journal.h"
#include "rundir/tasklist.h"

struct ledger {
    struct tasklist *list;
    uint64_t reps;
    uint64_t tasks;
    uint64_t counts[TASK_STATUSES];
    uint64_t entries;       /* in the journal, whether they count or not */
    uint64_t damaged_bytes; /* that failed their checksum; a cut-off end is no damage */
    uint64_t first_damage;  /* as an offset */
    uint64_t rounds;
    struct round round;     /* the latest */
    uint64_t round_entries; /* recorded since it began */
    int64_t last_finish;    /* of any entry, in nanoseconds since 1970 */

    /* The rest is the store's own. */
    struct path journal_path;
    int fd;
    uint64_t journal_size;
    uint64_t *places;          /* for each task, its entry's offset << 3 | its status */
    struct hash *fingerprints; /* for each row */
    char **hosts;
    uint32_t host_count;
    struct journal_cache *cache;
    struct journal journal;
};

/* Reads the two files in `folder`; a missing journal is an empty one. NULL on failure. */
struct ledger *ledger_open(const char *folder, uint64_t reps, struct error *error);
void ledger_close(struct ledger *ledger);

static inline enum task_status ledger_status(const struct ledger *ledger, uint64_t task)
{
    return (enum task_status)(ledger->places[task] & 7);
}

static inline uint64_t ledger_failures(const struct ledger *ledger)
{
    return ledger->counts[TASK_ERROR] + ledger->counts[TASK_TIMEOUT] + ledger->counts[TASK_CRASH];
}

/* The entry of a task that is not pending, valid until the next call. Quickest in order. */
bool ledger_entry(struct ledger *ledger, uint64_t task, struct entry *entry, struct error *error);

/* "" if the name was lost. */
const char *ledger_host(const struct ledger *ledger, uint32_t number);

/* Whether the journal in `folder` holds any result at all. */
bool ledger_has_results(const char *folder);

/* Writing, for the holder of the claim. A task is taken, which reads its row, and then recorded.
 * Results reach the file at ledger_flush at the latest. */
bool ledger_begin_round(struct ledger *ledger, const struct round *round, struct error *error);
bool ledger_take(struct ledger *ledger, uint64_t task, struct row *row, struct error *error);
bool ledger_add_host(struct ledger *ledger, const char *name, uint32_t *number,
                     struct error *error);
bool ledger_record(struct ledger *ledger, uint64_t task, uint32_t rank, uint32_t host,
                   const struct outcome *outcome, struct error *error);
bool ledger_flush(struct ledger *ledger, struct error *error);

/* For the store's own use. */
void ledger_place(struct ledger *ledger, uint64_t task, uint64_t offset, enum task_status status);
bool ledger_name_host(struct ledger *ledger, uint32_t number, struct bytes name);

#endif
