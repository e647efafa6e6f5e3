#ifndef RUNDIR_LEDGER_H
#define RUNDIR_LEDGER_H

/* The task list joined with every job's journal: where each task stands. Task number t is
 * repetition t % reps + 1 of row t / reps. Of a task's entries, that of the latest round counts,
 * and within a round the best. Entries for input that is no longer in the list are passed over. A
 * reader sees the run as it was when the ledger was opened or refreshed. */

#include "base/file.h"
#include "base/hash_map.h"
#include "rundir/journal.h"
#include "rundir/tasklist.h"

/* A job that set out to run tasks. In format 1 each round had one, of which the stamp says nothing.
 */
struct ledger_job {
    struct job_stamp stamp;
    struct round round;
    uint64_t results;    /* that it recorded, whether they still count or not */
    int64_t last_finish; /* of those; like the next, in nanoseconds since 1970, or 0 */
    int64_t ended;       /* 0 if it is alive, was killed or wrote format 1 */
    bool stopped;        /* it ended with tasks left that it could have run */

    /* The rest is the ledger's own. */
    uint32_t journal;
    uint64_t offset; /* where its part of that begins */
};

/* A journal, as far as it has been read. */
struct ledger_journal {
    struct job_stamp stamp;
    uint64_t file; /* the id in its name, or 0 for FILE_JOURNAL */
    uint64_t size;
    uint32_t job;        /* the latest that wrote it, plus 1; or 0 */
    bool closed;         /* no more of it counts */
    struct buffer hosts; /* for each of its hosts, the ledger's number + 1, or 0 */
};

enum { LEDGER_OPEN_FILES = 128 };

/* What one thread needs to read entries. {0} is ready for use. */
struct ledger_reader {
    struct journal_cache *cache;
    struct ledger_open_file {
        bool open;
        uint32_t journal;
        int fd;
    } files[LEDGER_OPEN_FILES];
};

void ledger_reader_close(struct ledger_reader *reader);

struct ledger {
    struct tasklist *list;
    uint64_t reps;
    uint64_t tasks;
    uint64_t counts[TASK_STATUSES];
    uint64_t entries;       /* in the journals, whether they count or not */
    uint64_t damaged_bytes; /* that failed their checksum; a cut-off end is no damage */
    uint32_t damaged_journal;
    uint64_t first_damage; /* as an offset in that one */
    uint64_t rounds;
    struct round round;      /* the latest, with the workers of all its jobs */
    uint64_t round_entries;  /* recorded since it began */
    int64_t last_finish;     /* of any entry, in nanoseconds since 1970 */
    struct ledger_job *jobs; /* in no order */
    uint32_t job_count;
    struct buffer starts; /* each a struct interpreter_start; only those that were read */

    /* The writer's, to be set before it writes. A reader has only `run`. */
    struct job_stamp stamp;

    /* The rest is the ledger's own. */
    struct path folder;
    struct ledger_journal *journals; /* the first stands for FILE_JOURNAL, even if it is missing */
    uint32_t journal_count;
    uint64_t *places;          /* for each task: its entry's offset, journal and status */
    struct hash *fingerprints; /* for each row */
    bool fingerprinted;        /* all rows */
    char **hosts;
    uint32_t host_count;
    struct hash_map host_numbers;
    struct ledger_reader reader;
    struct path journal_path; /* the writer's, like the next three */
    int fd;
    uint32_t own;
    struct journal journal;
};

/* Reads the task list at the path `tasks` and the journals in `folder`, of which there may be none.
 * `run` is the manifest's id. NULL on failure. */
struct ledger *ledger_open_run(const char *folder, const char *tasks, uint64_t run, uint64_t reps,
                               struct error *error);

/* For a scratch folder. */
struct ledger *ledger_open(const char *folder, uint64_t reps, struct error *error);

/* Takes in what other jobs have recorded since. */
bool ledger_refresh(struct ledger *ledger, struct error *error);

void ledger_close(struct ledger *ledger);

static inline enum task_status ledger_status(const struct ledger *ledger, uint64_t task)
{
    return (enum task_status)(ledger->places[task] & 7);
}

/* A place is an offset, then a journal's number in 16 bits, then a status in 3. */
enum { LEDGER_MOST_JOURNALS = 1 << 16 };

/* The journal that holds the entry of a task that is not pending. */
static inline uint32_t ledger_journal_of(const struct ledger *ledger, uint64_t task)
{
    return (uint32_t)(ledger->places[task] >> 3) % LEDGER_MOST_JOURNALS;
}

/* Whether the writer's round is still to run the task. */
static inline bool ledger_wants(const struct ledger *ledger, uint64_t task, bool retry_failed)
{
    const enum task_status status = ledger_status(ledger, task);
    return status == TASK_PENDING ||
           (retry_failed && status != TASK_OK &&
            ledger->journals[ledger_journal_of(ledger, task)].stamp.round < ledger->stamp.round);
}

uint64_t ledger_count_wanted(const struct ledger *ledger, bool retry_failed);

/* Which of `jobs` ran a task that is not pending. */
uint32_t ledger_job_of(const struct ledger *ledger, uint64_t task);

static inline uint64_t ledger_failures(const struct ledger *ledger)
{
    return ledger->counts[TASK_ERROR] + ledger->counts[TASK_TIMEOUT] + ledger->counts[TASK_CRASH];
}

/* The entry of a task that is not pending, valid until the reader's next call. Quickest in order.
 */
bool ledger_read_entry(const struct ledger *ledger, struct ledger_reader *reader, uint64_t task,
                       struct entry *entry, struct error *error);

static inline bool ledger_entry(struct ledger *ledger, uint64_t task, struct entry *entry,
                                struct error *error)
{
    return ledger_read_entry(ledger, &ledger->reader, task, entry, error);
}

/* The name of an entry's host; "" if it was lost. */
const char *ledger_host(const struct ledger *ledger, uint32_t number);

struct path ledger_journal_path(const struct ledger *ledger, uint32_t journal);

/* Whether any journal in `folder` holds a result. */
bool ledger_has_results(const char *folder);

/* Writing, to a new journal that no other job ever writes. A task is taken, which reads its row,
 * and then recorded. Results reach the file at ledger_flush at the latest. */
bool ledger_begin_round(struct ledger *ledger, const struct round *round, struct error *error);
bool ledger_take(struct ledger *ledger, uint64_t task, struct row *row, struct error *error);
bool ledger_add_host(struct ledger *ledger, const char *name, uint32_t *number,
                     struct error *error);
bool ledger_record(struct ledger *ledger, uint64_t task, uint32_t rank, uint32_t host,
                   const struct outcome *outcome, struct error *error);
bool ledger_flush(struct ledger *ledger, struct error *error);
bool ledger_end_round(struct ledger *ledger, bool stopped, struct error *error);

/* Counts the results that other jobs say they have recorded since this one began its round, in
 * `round_entries`. */
void ledger_hear_of(struct ledger *ledger, uint64_t results);

/* Records the time that a rank's interpreter took to start, as struct interpreter_start has it. */
static inline void ledger_record_start(struct ledger *ledger, uint32_t rank, int64_t started,
                                       int64_t nanoseconds)
{
    journal_add_start(&ledger->journal, &(struct interpreter_start){rank, started, nanoseconds, 0});
}

/* Makes all repetitions of these rows pending again, for every reader. Only before the round that
 * this job opens. */
bool ledger_drop(struct ledger *ledger, const uint32_t *rows, size_t count, struct error *error);

/* Flushes, and waits until the journal is durable. */
bool ledger_sync(struct ledger *ledger, struct error *error);

/* For the ledger's own files. */
bool ledger_read(struct ledger *ledger, struct error *error);
bool ledger_add_journal(struct ledger *ledger, uint64_t file, struct error *error);
int ledger_open_journal(const struct ledger *ledger, struct ledger_reader *reader, uint32_t journal,
                        bool anew);
void ledger_place(struct ledger *ledger, uint64_t task, uint32_t journal, uint64_t offset,
                  enum task_status status);
struct ledger_job *ledger_add_job(struct ledger *ledger, uint32_t journal, uint64_t offset);
void ledger_tally(struct ledger *ledger, struct ledger_job *job, const struct outcome *outcome);
bool ledger_name_host(struct ledger *ledger, struct ledger_journal *journal, uint32_t number,
                      struct bytes name);

#endif
