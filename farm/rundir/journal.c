#include "rundir/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "rundir/blocks.h"

/* Also the most that one damaged byte can cost, beside a single larger result. */
enum { BLOCK_SIZE = 64 << 10 };

bool entry_read(struct cursor *block, struct entry *entry)
{
    struct cursor cursor = cursor_on(cursor_counted(block));
    entry->fingerprint = cursor_hash(&cursor);
    entry->row = cursor_count(&cursor);
    entry->rep = cursor_count(&cursor);
    entry->rank = (uint32_t)cursor_count(&cursor);
    entry->host = (uint32_t)cursor_count(&cursor);
    return outcome_read(&cursor, &entry->outcome) && entry->rep > 0;
}

bool interpreter_start_read(struct cursor *block, struct interpreter_start *start)
{
    start->rank = (uint32_t)cursor_count(block);
    start->started = (int64_t)(cursor_word(block) & (UINT64_MAX >> 2));
    start->nanoseconds = (int64_t)(cursor_count(block) & (UINT64_MAX >> 2));
    return !block->bad;
}

static void job_stamp_put(struct buffer *into, const struct job_stamp *stamp)
{
    put_word(into, stamp->run);
    put_count(into, stamp->round);
    put_word(into, stamp->job);
    buffer_add_byte(into, stamp->joined);
    put_count(into, stamp->process);
    put_counted(into, bytes_of(stamp->host));
}

void job_stamp_read(struct cursor *cursor, struct job_stamp *stamp)
{
    stamp->run = cursor_word(cursor);
    stamp->round = cursor_count(cursor);
    stamp->job = cursor_word(cursor);
    stamp->joined = cursor_byte(cursor);
    stamp->process = cursor_count(cursor);
    const struct bytes host = cursor_counted(cursor);
    snprintf(stamp->host, sizeof stamp->host, "%.*s", BYTES_ARGS(host));
}

static bool complain(const struct journal *journal, struct error *error)
{
    errno = journal->cause;
    return error_system(error, "cannot write %s", journal->name);
}

void journal_close(struct journal *journal)
{
    buffer_free(&journal->pending);
    buffer_free(&journal->starts);
}

/* Writes `pending` and then `tail` as one block. */
static bool write_block(struct journal *journal, uint32_t kind, struct bytes tail,
                        struct error *error)
{
    uint8_t room[BLOCK_HEAD_SIZE];
    struct buffer head = {room, 0, sizeof room, false};
    const struct bytes body = buffer_bytes(&journal->pending);
    block_put_head(&head, kind, body, tail);
    if (journal->pending.failed)
        journal->cause = ENOMEM;
    if (journal->cause)
        return complain(journal, error);
    journal->pending.size = 0;
    if (file_write_parts(journal->fd, (struct bytes[]){buffer_bytes(&head), body, tail})) {
        journal->size += head.size + body.size + tail.size;
        return true;
    }
    journal->cause = errno;
    return complain(journal, error); /* readers drop a torn block */
}

bool journal_open(struct journal *journal, int fd, const char *name, const struct job_stamp *stamp,
                  struct error *error)
{
    *journal = (struct journal){.fd = fd, .name = name};
    job_stamp_put(&journal->pending, stamp);
    return write_block(journal, JOURNAL_STAMP, (struct bytes){0}, error);
}

/* NFS may report a full quota only at the sync, or only as a descriptor is closed. */
void journal_sync(struct journal *journal)
{
    const uint64_t size = journal->size;
    if (size == journal->synced)
        return;
    const int fd = fcntl(journal->fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0 || (fdatasync(fd) != 0 && errno != EINVAL))
        journal->cause = errno;
    if (fd >= 0 && close(fd) != 0)
        journal->cause = errno;
    journal->synced = size;
}

bool journal_flush(struct journal *journal, struct error *error)
{
    if ((journal->pending.size > 0 || journal->cause) &&
        !write_block(journal, JOURNAL_RESULTS, (struct bytes){0}, error))
        return false;
    const struct bytes starts = buffer_bytes(&journal->starts);
    journal->starts.size = 0;
    return starts.size == 0 || write_block(journal, JOURNAL_STARTS, starts, error);
}

bool journal_add_round(struct journal *journal, const struct round *round, struct error *error)
{
    if (!journal_flush(journal, error))
        return false;
    put_word(&journal->pending, (uint64_t)round->started);
    put_count(&journal->pending, round->workers);
    put_count(&journal->pending, round->planned);
    return write_block(journal, JOURNAL_ROUND, (struct bytes){0}, error);
}

bool journal_add_host(struct journal *journal, uint32_t number, const char *name,
                      struct error *error)
{
    if (!journal_flush(journal, error))
        return false;
    put_count(&journal->pending, number);
    return write_block(journal, JOURNAL_HOST, bytes_of(name), error);
}

void journal_add_start(struct journal *journal, const struct interpreter_start *start)
{
    put_count(&journal->starts, start->rank);
    put_word(&journal->starts, (uint64_t)start->started);
    put_count(&journal->starts, (uint64_t)start->nanoseconds);
}

bool journal_add_drops(struct journal *journal, struct bytes drops, struct error *error)
{
    return journal_flush(journal, error) && write_block(journal, JOURNAL_DROPS, drops, error);
}

bool journal_add_end(struct journal *journal, int64_t time, bool stopped, struct error *error)
{
    if (!journal_flush(journal, error))
        return false;
    put_word(&journal->pending, (uint64_t)time);
    buffer_add_byte(&journal->pending, stopped);
    return write_block(journal, JOURNAL_END, (struct bytes){0}, error);
}

bool journal_add(struct journal *journal, const struct entry *entry, uint64_t *offset,
                 struct error *error)
{
    const struct outcome *outcome = &entry->outcome;
    uint8_t room[64 + OUTCOME_HEAD_MOST];
    struct buffer head = {room, 0, sizeof room, false};
    put_hash(&head, entry->fingerprint);
    put_count(&head, entry->row);
    put_count(&head, entry->rep);
    put_count(&head, entry->rank);
    put_count(&head, entry->host);
    outcome_put_head(&head, outcome);

    const size_t size = head.size + outcome->message.size + outcome->value.size;
    if (journal->pending.size + size > BLOCK_SIZE && !journal_flush(journal, error))
        return false;
    *offset = journal->size + BLOCK_HEAD_SIZE + journal->pending.size;
    put_count(&journal->pending, size);
    buffer_add_bytes(&journal->pending, buffer_bytes(&head));
    buffer_add_bytes(&journal->pending, outcome->message);
    if (size > BLOCK_SIZE)
        return write_block(journal, JOURNAL_RESULTS, outcome->value, error);
    buffer_add_bytes(&journal->pending, outcome->value);
    return true;
}
