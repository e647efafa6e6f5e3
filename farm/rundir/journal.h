#ifndef RUNDIR_JOURNAL_H
#define RUNDIR_JOURNAL_H

/* The append-only record of results. A round is one start of the farm on a run directory. */

#include "base/error.h"
#include "wire/records.h"

enum { JOURNAL_ROUND = 3, JOURNAL_HOST = 4, JOURNAL_RESULTS = 5 }; /* kinds of block */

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

/* Reads one entry of a JOURNAL_RESULTS block. */
bool entry_read(struct cursor *block, struct entry *entry);

struct journal {
    int fd;
    const char *name;
    uint64_t size;         /* of the whole blocks in the file */
    struct buffer pending; /* entries that are not yet written */
    int cause;
};

/* Appends to `fd`, which stays the caller's, after cutting the file to `size`. `name` is for
 * messages. After a failure the file ends with its last whole block, and every call fails. */
bool journal_open(struct journal *journal, int fd, const char *name, uint64_t size,
                  struct error *error);
void journal_close(struct journal *journal);

bool journal_add_round(struct journal *journal, const struct round *round, struct error *error);
bool journal_add_host(struct journal *journal, uint32_t number, const char *name,
                      struct error *error);

/* `offset` is where the entry will stand. It is in the file after the next journal_flush. */
bool journal_add(struct journal *journal, const struct entry *entry, uint64_t *offset,
                 struct error *error);
bool journal_flush(struct journal *journal, struct error *error);

/* Finds entries by offset in a file whose blocks have been checked. */
struct journal_cache;

struct journal_cache *journal_cache_new(int fd);
void journal_cache_free(struct journal_cache *cache);

/* The entry is valid until the next call. On failure errno is set. */
bool journal_cache_read(struct journal_cache *cache, uint64_t offset, struct entry *entry);

#endif
