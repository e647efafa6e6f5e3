#include "rundir/journal.h"

#include <errno.h>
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

static bool complain(const struct journal *journal, struct error *error)
{
    errno = journal->cause;
    return error_system(error, "cannot write %s", journal->name);
}

bool journal_open(struct journal *journal, int fd, const char *name, uint64_t size,
                  struct error *error)
{
    *journal = (struct journal){.fd = fd, .name = name, .size = size};
    /* ext4 writes a file out as it is closed if it was ever cut to nothing, even from nothing. */
    if (lseek(fd, 0, SEEK_END) == (off_t)size ||
        (ftruncate(fd, (off_t)size) == 0 && lseek(fd, 0, SEEK_END) >= 0))
        return true;
    journal->cause = errno;
    return complain(journal, error);
}

void journal_close(struct journal *journal)
{
    buffer_free(&journal->pending);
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
    if (file_write_all(journal->fd, buffer_bytes(&head)) && file_write_all(journal->fd, body) &&
        file_write_all(journal->fd, tail)) {
        journal->size += head.size + body.size + tail.size;
        return true;
    }
    journal->cause = errno;
    if (ftruncate(journal->fd, (off_t)journal->size) != 0)
        errno = 0; /* readers drop a torn block themselves */
    return complain(journal, error);
}

bool journal_flush(struct journal *journal, struct error *error)
{
    if (journal->pending.size == 0 && !journal->cause)
        return true;
    return write_block(journal, JOURNAL_RESULTS, (struct bytes){0}, error);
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
