/* Reads the journals into the ledger, each from where the last reading ended. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/blocks.h"
#include "rundir/files.h"
#include "rundir/job_files.h"
#include "rundir/ledger.h"

enum { MOST_HOSTS = 1 << 20 };

struct scan {
    struct ledger *ledger;
    bool again; /* the ledger is being refreshed */
    uint32_t journal;
    uint64_t row_count;
    struct buffer storage;
    /* Built only if some row has moved. Both hold a row + 1, or 0. */
    struct hash_map rows; /* by fingerprint */
    uint32_t *twins;      /* for each row, an earlier one with the same fingerprint */
};

static bool fingerprint_rows(struct ledger *ledger, struct error *error)
{
    struct row row;
    for (uint64_t task = 0; task < ledger->tasks; task += ledger->reps)
        if (!ledger_take(ledger, task, &row, error))
            return false;
    return ledger->fingerprinted = true;
}

static bool index_rows(struct scan *scan)
{
    const uint64_t rows = scan->row_count;
    if (!hash_map_reserve(&scan->rows, rows + 1) ||
        !(scan->twins = calloc(rows + 1, sizeof *scan->twins)))
        return false;
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t *latest = hash_map_at(&scan->rows, scan->ledger->fingerprints[row]);
        if (*latest)
            scan->twins[row] = *latest;
        *latest = row + 1;
    }
    return true;
}

/* Places an entry, or with `rep` 0 all repetitions. `row` is where to look first. */
static bool place(struct scan *scan, struct hash fingerprint, uint64_t row, uint64_t rep,
                  uint64_t offset, enum task_status status)
{
    struct ledger *ledger = scan->ledger;
    const uint64_t first = rep > 0 ? rep - 1 : 0;
    const uint64_t end = rep > 0 && rep < ledger->reps ? rep : ledger->reps;
    const bool moved =
        row >= scan->row_count || !hash_equal(ledger->fingerprints[row], fingerprint);
    if (moved && !scan->twins && !index_rows(scan))
        return false;
    for (uint64_t number = moved ? hash_map_get(&scan->rows, fingerprint) : row + 1; number > 0;
         number = moved ? scan->twins[number - 1] : 0)
        for (uint64_t i = first; i < end; i++)
            ledger_place(ledger, (number - 1) * ledger->reps + i, scan->journal, offset, status);
    return true;
}

/* The functions that read a block are false if memory ran out. */

/* The block that began the job may have been damaged. */
static struct ledger_job *writer_of(const struct scan *scan, const struct block *block)
{
    struct ledger *ledger = scan->ledger;
    const uint32_t job = ledger->journals[scan->journal].job;
    return job > 0 && block->kind != JOURNAL_ROUND
               ? &ledger->jobs[job - 1]
               : ledger_add_job(ledger, scan->journal, block->offset);
}

static bool scan_results(struct scan *scan, const struct block *block, struct ledger_job *job)
{
    for (struct cursor cursor = cursor_on(block->body); cursor.left > 0;) {
        const uint64_t offset = block_end(block) - cursor.left;
        struct entry entry;
        if (!entry_read(&cursor, &entry))
            continue;
        if (!place(scan, entry.fingerprint, entry.row, entry.rep, offset, entry.outcome.status))
            return false;
        ledger_tally(scan->ledger, job, &entry.outcome);
    }
    return true;
}

static bool scan_drops(struct scan *scan, const struct block *block)
{
    for (struct cursor cursor = cursor_on(block->body); cursor.left > 0;) {
        const struct hash fingerprint = cursor_hash(&cursor);
        if (!place(scan, fingerprint, cursor_count(&cursor), 0, block->offset, TASK_PENDING))
            return false;
    }
    return true;
}

static bool scan_work(struct scan *scan, const struct block *block)
{
    struct ledger *ledger = scan->ledger;
    struct cursor cursor = cursor_on(block->body);
    struct ledger_job *job = writer_of(scan, block);
    if (!job)
        return false;
    if (block->kind == JOURNAL_RESULTS)
        return scan_results(scan, block, job);
    if (block->kind == JOURNAL_ROUND) {
        job->round.started = (int64_t)(cursor_word(&cursor) & INT64_MAX);
        job->round.workers = cursor_count(&cursor);
        job->round.planned = cursor_count(&cursor);
    } else if (block->kind == JOURNAL_END) {
        job->ended = (int64_t)(cursor_word(&cursor) & INT64_MAX);
        job->stopped = cursor_byte(&cursor);
    } else {
        struct interpreter_start start = {.job = (uint32_t)(job - ledger->jobs)};
        while (cursor.left > 0 && interpreter_start_read(&cursor, &start))
            buffer_add(&ledger->starts, &start, sizeof start);
    }
    return !ledger->starts.failed;
}

static bool scan_block(struct scan *scan, const struct block *block)
{
    struct ledger *ledger = scan->ledger;
    struct ledger_journal *journal = &ledger->journals[scan->journal];
    struct cursor cursor = cursor_on(block->body);
    switch (block->kind) {
    case JOURNAL_STAMP:
        job_stamp_read(&cursor, &journal->stamp);
        journal->closed = journal->stamp.run != ledger->stamp.run;
        return true;
    case JOURNAL_HOST: {
        const uint64_t number = cursor_count(&cursor);
        return number >= MOST_HOSTS || ledger_name_host(ledger, journal, (uint32_t)number,
                                                        cursor_take(&cursor, cursor.left));
    }
    case JOURNAL_DROPS:
        return scan_drops(scan, block);
    case JOURNAL_END:
        journal->closed = true;
        return scan_work(scan, block);
    case JOURNAL_ROUND:
    case JOURNAL_STARTS:
    case JOURNAL_RESULTS:
        return scan_work(scan, block);
    default:
        return true;
    }
}

static bool take_block(struct scan *scan, const struct block *block, struct error *error)
{
    const bool names_rows = block->kind == JOURNAL_RESULTS || block->kind == JOURNAL_DROPS;
    if (names_rows && !scan->ledger->fingerprinted && !fingerprint_rows(scan->ledger, error))
        return false;
    return scan_block(scan, block) || error_memory(error);
}

static void note_damage(const struct scan *scan, uint64_t start, uint64_t end)
{
    struct ledger *ledger = scan->ledger;
    if (ledger->damaged_bytes == 0) {
        ledger->damaged_journal = scan->journal;
        ledger->first_damage = start;
    }
    ledger->damaged_bytes += end - start;
}

static bool complain(const struct scan *scan, struct error *error)
{
    return error_system(error, "cannot read %s",
                        ledger_journal_path(scan->ledger, scan->journal).text);
}

static bool scan_journal(struct scan *scan, struct error *error)
{
    struct ledger_journal *journal = &scan->ledger->journals[scan->journal];
    const int fd = ledger_open_journal(scan->ledger, &scan->ledger->reader, scan->journal, true);
    if (fd < 0)
        return errno == ENOENT || complain(scan, error);
    /* A live job's journal grows; what lies beyond its present end is for a later reading. */
    const off_t size = lseek(fd, 0, SEEK_END);
    if (size < 0)
        return complain(scan, error);
    for (const uint64_t end = (uint64_t)size; journal->size < end && !journal->closed;) {
        struct block block;
        const enum block_state state = block_read(fd, journal->size, &scan->storage, &block);
        if (state == BLOCK_UNREADABLE)
            return complain(scan, error);
        if (state == BLOCK_WHOLE) {
            if (!take_block(scan, &block, error))
                return false;
            journal->size = block_end(&block);
            continue;
        }
        if (scan->again) /* NFS may show a write's end before its middle */
            break;
        uint64_t next = block_find(fd, journal->size, &scan->storage);
        next = next == 0 || next > end ? end : next;
        if (state == BLOCK_ABSENT && next == end)
            break;
        note_damage(scan, journal->size, next);
        journal->size = next;
    }
    return true;
}

static bool add_new_journals(struct ledger *ledger, struct error *error)
{
    struct buffer names = {0};
    bool ok = job_files_list(ledger->folder.text, &names, error);
    const uint32_t known = ledger->journal_count;
    for (const char *name = NULL; ok && (name = file_next_name(&names, name));) {
        const uint64_t file = job_of_file(name, JOB_JOURNAL);
        uint32_t at = 0;
        while (at < known && ledger->journals[at].file != file)
            at++;
        ok = at < known || ledger_add_journal(ledger, file, error);
    }
    buffer_free(&names);
    return ok;
}

static bool may_have_news(const struct scan *scan)
{
    const struct ledger *ledger = scan->ledger;
    const struct ledger_journal *journal = &ledger->journals[scan->journal];
    const bool own = ledger->fd >= 0 && scan->journal == ledger->own;
    return !own && !journal->closed &&
           (journal->size == 0 || journal->stamp.round >= ledger->stamp.round);
}

static bool scan_journals(struct ledger *ledger, bool again, struct error *error)
{
    struct scan scan = {ledger, again, .row_count = tasklist_rows(ledger->list)};
    bool ok = add_new_journals(ledger, error);
    for (; ok && scan.journal < ledger->journal_count; scan.journal++)
        ok = !may_have_news(&scan) || scan_journal(&scan, error);
    /* Its pages may show the end of a journal as it was being written. */
    journal_cache_free(ledger->reader.cache);
    ledger->reader.cache = NULL;
    buffer_free(&scan.storage);
    hash_map_free(&scan.rows);
    free(scan.twins);
    return ok;
}

bool ledger_read(struct ledger *ledger, struct error *error)
{
    return scan_journals(ledger, false, error);
}

bool ledger_refresh(struct ledger *ledger, struct error *error)
{
    return scan_journals(ledger, true, error);
}

/* What cannot be read may be results. */
static bool has_results(const char *journal)
{
    const int fd = open(journal, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno != ENOENT;
    struct buffer storage = {0};
    struct block block = {0};
    enum block_state state;
    do
        state = block_read(fd, block_end(&block), &storage, &block);
    while (state == BLOCK_WHOLE && block.kind != JOURNAL_RESULTS);
    buffer_free(&storage);
    close(fd);
    return state != BLOCK_ABSENT;
}

bool ledger_has_results(const char *folder)
{
    struct buffer names = {0};
    struct error ignored;
    bool found = has_results(path_join(folder, FILE_JOURNAL).text) ||
                 !job_files_list(folder, &names, &ignored);
    for (const char *name = NULL; !found && (name = file_next_name(&names, name));) {
        const uint64_t job = job_of_file(name, JOB_JOURNAL);
        found = job && has_results(job_file(folder, job, JOB_JOURNAL).text);
    }
    buffer_free(&names);
    return found;
}
