#include "rundir/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/blocks.h"
#include "rundir/files.h"

#define NO_ROW UINT64_MAX

enum { MOST_HOSTS = 1 << 20 };

/* While the journal is read: rows by fingerprint, built only if some row has moved. */
struct scan {
    struct ledger *ledger;
    bool fingerprinted;
    uint32_t *slots; /* a row + 1, or 0 */
    size_t slot_count;
};

void ledger_place(struct ledger *ledger, uint64_t task, uint64_t offset, enum task_status status)
{
    ledger->counts[ledger_status(ledger, task)]--;
    ledger->counts[status]++;
    ledger->places[task] = offset << 3 | status;
}

bool ledger_name_host(struct ledger *ledger, uint32_t number, struct bytes name)
{
    if (number >= ledger->host_count) {
        char **hosts = reallocarray(ledger->hosts, (size_t)number + 1, sizeof *hosts);
        if (!hosts)
            return false;
        ledger->hosts = hosts;
        while (ledger->host_count <= number)
            hosts[ledger->host_count++] = NULL;
    }
    free(ledger->hosts[number]);
    ledger->hosts[number] = strndup(name.size ? (const char *)name.data : "", name.size);
    return ledger->hosts[number] != NULL;
}

static bool fingerprint_rows(struct scan *scan, struct error *error)
{
    struct ledger *ledger = scan->ledger;
    struct row row;
    for (uint64_t task = 0; task < ledger->tasks; task += ledger->reps)
        if (!ledger_take(ledger, task, &row, error))
            return false;
    scan->fingerprinted = true;
    return true;
}

static uint32_t *find_slot(const struct scan *scan, struct hash fingerprint)
{
    size_t slot = fingerprint.low % scan->slot_count;
    while (scan->slots[slot] &&
           !hash_equal(scan->ledger->fingerprints[scan->slots[slot] - 1], fingerprint))
        slot = slot + 1 == scan->slot_count ? 0 : slot + 1;
    return &scan->slots[slot];
}

static bool find_row(struct scan *scan, const struct entry *entry, uint64_t *row)
{
    const struct hash *fingerprints = scan->ledger->fingerprints;
    const uint64_t rows = tasklist_rows(scan->ledger->list);
    *row = entry->row;
    if (entry->row < rows && hash_equal(fingerprints[entry->row], entry->fingerprint))
        return true;
    if (!scan->slots) {
        scan->slot_count = rows * 2 + 1;
        if (!(scan->slots = calloc(scan->slot_count, sizeof *scan->slots)))
            return false;
        for (uint64_t i = 0; i < rows; i++)
            *find_slot(scan, fingerprints[i]) = (uint32_t)i + 1;
    }
    const uint32_t found = *find_slot(scan, entry->fingerprint);
    *row = found ? found - 1 : NO_ROW;
    return true;
}

static bool scan_results(struct scan *scan, const struct block *block, struct error *error)
{
    struct ledger *ledger = scan->ledger;
    if (!scan->fingerprinted && !fingerprint_rows(scan, error))
        return false;
    for (struct cursor cursor = cursor_on(block->body); cursor.left > 0;) {
        const uint64_t offset = block_end(block) - cursor.left;
        struct entry entry;
        uint64_t row;
        if (!entry_read(&cursor, &entry))
            continue;
        if (!find_row(scan, &entry, &row))
            return error_memory(error);
        if (row != NO_ROW && entry.rep <= ledger->reps)
            ledger_place(ledger, row * ledger->reps + entry.rep - 1, offset, entry.outcome.status);
        ledger->entries++;
        ledger->round_entries++;
        if (entry.outcome.started + entry.outcome.nanoseconds > ledger->last_finish)
            ledger->last_finish = entry.outcome.started + entry.outcome.nanoseconds;
    }
    return true;
}

static bool scan_block(struct scan *scan, const struct block *block, struct error *error)
{
    struct ledger *ledger = scan->ledger;
    struct cursor cursor = cursor_on(block->body);
    if (block->kind == JOURNAL_RESULTS)
        return scan_results(scan, block, error);
    if (block->kind == JOURNAL_ROUND) {
        ledger->round.started = (int64_t)(cursor_word(&cursor) & INT64_MAX);
        ledger->round.workers = cursor_count(&cursor);
        ledger->round.planned = cursor_count(&cursor);
        ledger->round_entries = 0;
        ledger->rounds++;
    } else if (block->kind == JOURNAL_HOST) {
        const uint64_t number = cursor_count(&cursor);
        if (number < MOST_HOSTS &&
            !ledger_name_host(ledger, (uint32_t)number, cursor_take(&cursor, cursor.left)))
            return error_memory(error);
    }
    return true;
}

static void note_damage(struct ledger *ledger, uint64_t start, uint64_t end)
{
    if (ledger->damaged_bytes == 0)
        ledger->first_damage = start;
    ledger->damaged_bytes += end - start;
}

static bool scan_journal(struct ledger *ledger, struct error *error)
{
    struct scan scan = {.ledger = ledger};
    struct buffer storage = {0};
    /* A live run's journal grows; what lies beyond its present end is for a later reader. */
    const uint64_t end = (uint64_t)lseek(ledger->fd, 0, SEEK_END);
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < end;) {
        struct block block;
        const enum block_state state = block_read(ledger->fd, offset, &storage, &block);
        if (state == BLOCK_UNREADABLE) {
            ok = error_system(error, "cannot read %s", ledger->journal_path.text);
        } else if (state == BLOCK_WHOLE) {
            ok = scan_block(&scan, &block, error);
            offset = ledger->journal_size = block_end(&block);
        } else {
            uint64_t next = block_find(ledger->fd, offset, &storage);
            next = next == 0 || next > end ? end : next;
            if (state == BLOCK_DAMAGED || next < end)
                note_damage(ledger, offset, next);
            offset = next;
        }
    }
    buffer_free(&storage);
    free(scan.slots);
    return ok;
}

static bool fill(struct ledger *ledger, const char *folder, struct error *error)
{
    if (!(ledger->list = tasklist_open(path_join(folder, FILE_TASKS).text, error)))
        return false;
    const uint64_t rows = tasklist_rows(ledger->list);
    if (rows >= UINT32_MAX || __builtin_mul_overflow(rows, ledger->reps, &ledger->tasks) ||
        ledger->tasks >= UINT64_C(1) << 40 ||
        !(ledger->places = calloc(ledger->tasks + 1, sizeof *ledger->places)) ||
        !(ledger->fingerprints = calloc(rows + 1, sizeof *ledger->fingerprints)))
        return error_set(error, "%s has too many tasks to keep track of in memory", folder);
    ledger->counts[TASK_PENDING] = ledger->tasks;

    ledger->journal_path = path_join(folder, FILE_JOURNAL);
    ledger->fd = open(ledger->journal_path.text, O_RDONLY | O_CLOEXEC);
    if (ledger->fd >= 0)
        return scan_journal(ledger, error);
    return errno == ENOENT || error_system(error, "cannot read %s", ledger->journal_path.text);
}

struct ledger *ledger_open(const char *folder, uint64_t reps, struct error *error)
{
    struct ledger *ledger = calloc(1, sizeof *ledger);
    if (!ledger)
        return error_memory(error), NULL;
    ledger->fd = -1;
    ledger->reps = reps > 0 ? reps : 1;
    if (fill(ledger, folder, error))
        return ledger;
    ledger_close(ledger);
    return NULL;
}

void ledger_close(struct ledger *ledger)
{
    if (!ledger)
        return;
    journal_close(&ledger->journal);
    journal_cache_free(ledger->cache);
    tasklist_close(ledger->list);
    if (ledger->fd >= 0)
        close(ledger->fd);
    for (uint32_t i = 0; i < ledger->host_count; i++)
        free(ledger->hosts[i]);
    free(ledger->hosts);
    free(ledger->places);
    free(ledger->fingerprints);
    free(ledger);
}

bool ledger_take(struct ledger *ledger, uint64_t task, struct row *row, struct error *error)
{
    const uint64_t index = task / ledger->reps;
    if (!tasklist_row(ledger->list, index, row, error))
        return false;
    if (hash_equal(ledger->fingerprints[index], (struct hash){0}))
        ledger->fingerprints[index] = tasklist_fingerprint(ledger->list, row);
    return true;
}

bool ledger_entry(struct ledger *ledger, uint64_t task, struct entry *entry, struct error *error)
{
    if (!ledger->cache && !(ledger->cache = journal_cache_new(ledger->fd)))
        return error_memory(error);
    return journal_cache_read(ledger->cache, ledger->places[task] >> 3, entry) ||
           error_system(error, "cannot read %s", ledger->journal_path.text);
}

const char *ledger_host(const struct ledger *ledger, uint32_t number)
{
    return number < ledger->host_count && ledger->hosts[number] ? ledger->hosts[number] : "";
}

bool ledger_has_results(const char *folder)
{
    const int fd = open(path_join(folder, FILE_JOURNAL).text, O_RDONLY | O_CLOEXEC);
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
    return state != BLOCK_ABSENT; /* what cannot be read may be results */
}
