#ifndef RUNDIR_JOURNAL_H
#define RUNDIR_JOURNAL_H

/* One job's append-only record of results. A round begins when a job opens a run directory on which
 * no other is alive, and lasts until that job and all that joined it have gone. */

#include "base/error.h"
#include "wire/records.h"

/* Kinds of block. */
enum {
    JOURNAL_ROUND = 3,
    JOURNAL_HOST = 4,
    JOURNAL_RESULTS = 5,
    JOURNAL_STAMP = 6,
    JOURNAL_STARTS = 7,
    JOURNAL_DROPS = 8,
    JOURNAL_END = 9,
};

/* Whose journal it is. All is 0 in a journal of format 1, and in a scratch folder. */
struct job_stamp {
    uint64_t run;   /* the manifest's "id" */
    uint64_t round; /* and its "round" */
    uint64_t job;
    bool joined;
    uint64_t process; /* rank 0's */
    char host[256];
};

void job_stamp_read(struct cursor *cursor, struct job_stamp *stamp);

struct entry {
    struct hash fingerprint;
    uint64_t row; /* where the task stood when it ran; only a hint, since input can change */
    uint64_t rep; /* from 1 */
    uint32_t rank;
    uint32_t host; /* a number that a JOURNAL_HOST block names */
    struct outcome outcome;
};

struct round {
    int64_t started; /* nanoseconds since 1970 */
    uint64_t workers;
    uint64_t planned; /* tasks that it set out to run */
};

/* The time during which a rank's interpreter was starting. */
struct interpreter_start {
    uint32_t rank;
    int64_t started; /* nanoseconds since 1970, by its host's clock */
    int64_t nanoseconds;
    uint32_t job; /* among the ledger's; this is not stored */
};

/* Reads one item of a JOURNAL_STARTS block. */
bool interpreter_start_read(struct cursor *block, struct interpreter_start *start);

/* Reads one entry of a JOURNAL_RESULTS block. */
bool entry_read(struct cursor *block, struct entry *entry);

struct journal {
    int fd;
    const char *name;
    _Atomic uint64_t size; /* of the whole blocks in the file */
    _Atomic uint64_t synced;
    _Atomic int cause;
    struct buffer pending; /* entries that are not yet written */
    struct buffer starts;  /* and items of a JOURNAL_STARTS block */
};

/* Begins a journal in the empty file `fd`, which stays the caller's. `name` is for messages. After
 * a failure every call fails. */
bool journal_open(struct journal *journal, int fd, const char *name, const struct job_stamp *stamp,
                  struct error *error);
void journal_close(struct journal *journal);

/* Makes what has been written durable, and visible to other hosts. Another thread may call it. The
 * next journal_flush reports a failure. */
void journal_sync(struct journal *journal);

bool journal_add_round(struct journal *journal, const struct round *round, struct error *error);
bool journal_add_host(struct journal *journal, uint32_t number, const char *name,
                      struct error *error);
void journal_add_start(struct journal *journal, const struct interpreter_start *start);

/* `drops` are pairs of a row's fingerprint and, as a count, its index. */
bool journal_add_drops(struct journal *journal, struct bytes drops, struct error *error);

/* `stopped` says that the job left tasks which it could have run. */
bool journal_add_end(struct journal *journal, int64_t time, bool stopped, struct error *error);

/* `offset` is where the entry will stand. It is in the file after the next journal_flush. */
bool journal_add(struct journal *journal, const struct entry *entry, uint64_t *offset,
                 struct error *error);
bool journal_flush(struct journal *journal, struct error *error);

/* Finds entries by offset in files whose blocks have been checked. */
struct journal_cache;

struct journal_cache *journal_cache_new(void);
void journal_cache_free(struct journal_cache *cache);

/* `file` is a number that stays with the file that `fd` reads. The entry is valid until the next
 * call. On failure errno is set. */
bool journal_cache_read(struct journal_cache *cache, uint32_t file, int fd, uint64_t offset,
                        struct entry *entry);

#endif
