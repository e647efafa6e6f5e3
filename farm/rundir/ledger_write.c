#include <fcntl.h>
#include <unistd.h>

#include "rundir/ledger.h"

bool ledger_begin_round(struct ledger *ledger, const struct round *round, struct error *error)
{
    const char *path = ledger->journal_path.text;
    if (ledger->fd >= 0)
        close(ledger->fd);
    journal_cache_free(ledger->cache);
    ledger->cache = NULL;
    ledger->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (ledger->fd < 0)
        return error_system(error, "cannot write %s", path);
    ledger->round = *round;
    ledger->round_entries = 0;
    ledger->rounds++;
    return journal_open(&ledger->journal, ledger->fd, path, ledger->journal_size, error) &&
           journal_add_round(&ledger->journal, round, error);
}

bool ledger_add_host(struct ledger *ledger, const char *name, uint32_t *number, struct error *error)
{
    for (*number = 0; *number < ledger->host_count; ++*number)
        if (strcmp(ledger_host(ledger, *number), name) == 0)
            return true;
    if (!ledger_name_host(ledger, *number, bytes_of(name)))
        return error_memory(error);
    return journal_add_host(&ledger->journal, *number, name, error);
}

bool ledger_record(struct ledger *ledger, uint64_t task, uint32_t rank, uint32_t host,
                   const struct outcome *outcome, struct error *error)
{
    const uint64_t row = task / ledger->reps;
    const struct entry entry = {
        ledger->fingerprints[row], row, task % ledger->reps + 1, rank, host, *outcome};
    uint64_t offset;
    if (!journal_add(&ledger->journal, &entry, &offset, error))
        return false;
    ledger_place(ledger, task, offset, outcome->status);
    ledger->entries++;
    ledger->round_entries++;
    if (outcome->started + outcome->nanoseconds > ledger->last_finish)
        ledger->last_finish = outcome->started + outcome->nanoseconds;
    return true;
}

bool ledger_flush(struct ledger *ledger, struct error *error)
{
    return journal_flush(&ledger->journal, error);
}
