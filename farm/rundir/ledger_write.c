#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "rundir/files.h"
#include "rundir/ledger.h"

enum { DROPS_A_BLOCK = 2048 };

static bool create(struct ledger *ledger, uint32_t journal)
{
    ledger->own = journal;
    ledger->journal_path = ledger_journal_path(ledger, journal);
    ledger->fd = open(ledger->journal_path.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return ledger->fd >= 0;
}

/* The first job of a run takes the name FILE_JOURNAL. No journal is ever opened for writing again.
 */
static bool open_journal(struct ledger *ledger, struct error *error)
{
    if (ledger->fd >= 0)
        return true;
    if (ledger->stamp.joined || !create(ledger, 0)) {
        mkdir(path_join(ledger->folder.text, FILE_JOBS).text, 0777);
        if (!ledger_add_journal(ledger, ledger->stamp.job, error))
            return false;
        if (!create(ledger, ledger->journal_count - 1))
            return error_system(error, "cannot write %s", ledger->journal_path.text);
    }
    ledger->journals[ledger->own].stamp = ledger->stamp;
    return journal_open(&ledger->journal, ledger->fd, ledger->journal_path.text, &ledger->stamp,
                        error);
}

bool ledger_begin_round(struct ledger *ledger, const struct round *round, struct error *error)
{
    if (!open_journal(ledger, error))
        return false;
    struct ledger_job *job = ledger_add_job(ledger, ledger->own, ledger->journal.size);
    if (!job)
        return error_memory(error);
    job->round = ledger->round = *round;
    ledger->round_entries = 0;
    ledger->rounds += !ledger->stamp.joined;
    return journal_add_round(&ledger->journal, round, error);
}

static struct ledger_job *own_job(const struct ledger *ledger)
{
    return &ledger->jobs[ledger->journals[ledger->own].job - 1];
}

bool ledger_end_round(struct ledger *ledger, bool stopped, struct error *error)
{
    struct ledger_job *job = own_job(ledger);
    job->ended = (int64_t)(clock_calendar() * 1e9);
    job->stopped = stopped;
    return journal_add_end(&ledger->journal, job->ended, stopped, error);
}

void ledger_hear_of(struct ledger *ledger, uint64_t results)
{
    const uint64_t all = own_job(ledger)->results + results;
    ledger->round_entries = all < ledger->round.planned ? all : ledger->round.planned;
}

bool ledger_add_host(struct ledger *ledger, const char *name, uint32_t *number, struct error *error)
{
    struct ledger_journal *own = &ledger->journals[ledger->own];
    const uint32_t *known = (const uint32_t *)own->hosts.data;
    for (*number = 0; *number < own->hosts.size / sizeof *known; ++*number)
        if (strcmp(ledger_host(ledger, known[*number]), name) == 0)
            return true;
    if (!ledger_name_host(ledger, own, *number, bytes_of(name)))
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
    ledger_place(ledger, task, ledger->own, offset, outcome->status);
    ledger_tally(ledger, own_job(ledger), outcome);
    ledger->round_entries += ledger->round_entries < ledger->round.planned;
    return true;
}

bool ledger_drop(struct ledger *ledger, const uint32_t *rows, size_t count, struct error *error)
{
    struct buffer drops = {0};
    bool ok = open_journal(ledger, error);
    for (size_t i = 0; ok && i < count; i++) {
        const uint64_t first = rows[i] * ledger->reps;
        struct row row;
        ok = ledger_take(ledger, first, &row, error);
        put_hash(&drops, ledger->fingerprints[rows[i]]);
        put_count(&drops, rows[i]);
        for (uint64_t task = first; task < first + ledger->reps; task++)
            ledger_place(ledger, task, ledger->own, ledger->journal.size, TASK_PENDING);
        if (ok && (i + 1 == count || (i + 1) % DROPS_A_BLOCK == 0)) {
            ok = drops.failed ? error_memory(error)
                              : journal_add_drops(&ledger->journal, buffer_bytes(&drops), error);
            drops.size = 0;
        }
    }
    buffer_free(&drops);
    return ok && ledger_sync(ledger, error);
}

bool ledger_flush(struct ledger *ledger, struct error *error)
{
    return journal_flush(&ledger->journal, error);
}

bool ledger_sync(struct ledger *ledger, struct error *error)
{
    if (!ledger_flush(ledger, error))
        return false;
    journal_sync(&ledger->journal);
    return ledger_flush(ledger, error);
}
