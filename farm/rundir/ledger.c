#include "rundir/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/files.h"
#include "rundir/job_files.h"

/* Each outranks those before it. */
static int merit(enum task_status status)
{
    return status == TASK_PENDING ? 0 : status == TASK_OK ? 2 : 1;
}

/* Every reader must come to the same choice, in whatever order it meets the entries. */
static bool outranks(const struct ledger *ledger, uint64_t task, uint32_t journal,
                     enum task_status status)
{
    const struct job_stamp *ours = &ledger->journals[journal].stamp;
    const struct job_stamp *theirs = &ledger->journals[ledger_journal_of(ledger, task)].stamp;
    const int lead = merit(status) - merit(ledger_status(ledger, task));
    if (ours->round != theirs->round)
        return ours->round > theirs->round;
    return ours->round == 0 || (lead == 0 ? ours->job >= theirs->job : lead > 0);
}

void ledger_place(struct ledger *ledger, uint64_t task, uint32_t journal, uint64_t offset,
                  enum task_status status)
{
    if (ledger->places[task] != 0 && !outranks(ledger, task, journal, status))
        return;
    ledger->counts[ledger_status(ledger, task)]--;
    ledger->counts[status]++;
    ledger->places[task] = (offset * LEDGER_MOST_JOURNALS + journal) << 3 | status;
}

static uint64_t offset_of(const struct ledger *ledger, uint64_t task)
{
    return (ledger->places[task] >> 3) / LEDGER_MOST_JOURNALS;
}

struct ledger_job *ledger_add_job(struct ledger *ledger, uint32_t journal, uint64_t offset)
{
    struct ledger_job *jobs =
        reallocarray(ledger->jobs, (size_t)ledger->job_count + 1, sizeof *jobs);
    if (!jobs)
        return NULL;
    ledger->jobs = jobs;
    jobs[ledger->job_count] =
        (struct ledger_job){ledger->journals[journal].stamp, .journal = journal, .offset = offset};
    ledger->journals[journal].job = ledger->job_count + 1;
    return &jobs[ledger->job_count++];
}

uint64_t ledger_count_wanted(const struct ledger *ledger, bool retry_failed)
{
    if (!retry_failed || ledger_failures(ledger) == 0)
        return ledger->counts[TASK_PENDING];
    uint64_t count = 0;
    for (uint64_t task = 0; task < ledger->tasks; task++)
        count += ledger_wants(ledger, task, true);
    return count;
}

uint32_t ledger_job_of(const struct ledger *ledger, uint64_t task)
{
    const uint32_t journal = ledger_journal_of(ledger, task);
    uint32_t job = ledger->journals[journal].job - 1;
    while (ledger->jobs[job].journal != journal ||
           ledger->jobs[job].offset > offset_of(ledger, task))
        job--;
    return job;
}

void ledger_tally(struct ledger *ledger, struct ledger_job *job, const struct outcome *outcome)
{
    const int64_t finish = outcome->started + outcome->nanoseconds;
    ledger->entries++;
    job->results++;
    if (finish > job->last_finish)
        job->last_finish = finish;
    if (finish > ledger->last_finish)
        ledger->last_finish = finish;
}

/* The ledger's number for the name, plus 1; or 0 if memory ran out. */
static uint32_t number_host(struct ledger *ledger, struct bytes name)
{
    uint32_t *known = hash_map_at(&ledger->host_numbers, hash_bytes(name, 0));
    if (!known || *known)
        return known ? *known : 0;
    char **hosts = reallocarray(ledger->hosts, (size_t)ledger->host_count + 1, sizeof *hosts);
    if (!hosts)
        return 0;
    ledger->hosts = hosts;
    hosts[ledger->host_count] = strndup(name.size ? (const char *)name.data : "", name.size);
    return hosts[ledger->host_count] ? (*known = ++ledger->host_count) : 0;
}

bool ledger_name_host(struct ledger *ledger, struct ledger_journal *journal, uint32_t number,
                      struct bytes name)
{
    const uint32_t known = number_host(ledger, name);
    while (journal->hosts.size <= number * sizeof known && !journal->hosts.failed)
        buffer_add(&journal->hosts, &(uint32_t){0}, sizeof known);
    if (known == 0 || journal->hosts.failed)
        return false;
    ((uint32_t *)journal->hosts.data)[number] = known;
    return true;
}

bool ledger_add_journal(struct ledger *ledger, uint64_t file, struct error *error)
{
    if (ledger->journal_count == LEDGER_MOST_JOURNALS)
        return error_set(error, "%s holds the journals of more than %d jobs", ledger->folder.text,
                         LEDGER_MOST_JOURNALS - 1);
    struct ledger_journal *journals =
        reallocarray(ledger->journals, (size_t)ledger->journal_count + 1, sizeof *journals);
    if (!journals)
        return error_memory(error);
    ledger->journals = journals;
    journals[ledger->journal_count++] = (struct ledger_journal){.file = file};
    return true;
}

struct path ledger_journal_path(const struct ledger *ledger, uint32_t journal)
{
    return journal == 0
               ? path_join(ledger->folder.text, FILE_JOURNAL)
               : job_file(ledger->folder.text, ledger->journals[journal].file, JOB_JOURNAL);
}

/* Only opening a file anew makes NFS look at the server. */
int ledger_open_journal(const struct ledger *ledger, struct ledger_reader *reader, uint32_t journal,
                        bool anew)
{
    struct ledger_open_file *file =
        &reader->files[journal == 0 ? 0 : 1 + journal % (LEDGER_OPEN_FILES - 1)];
    if (file->open && file->journal == journal && !anew)
        return file->fd;
    if (file->open)
        close(file->fd);
    const int fd = open(ledger_journal_path(ledger, journal).text, O_RDONLY | O_CLOEXEC);
    *file = (struct ledger_open_file){fd >= 0, journal, fd};
    return fd;
}

void ledger_reader_close(struct ledger_reader *reader)
{
    journal_cache_free(reader->cache);
    for (size_t i = 0; i < LEDGER_OPEN_FILES; i++)
        if (reader->files[i].open)
            close(reader->files[i].fd);
}

/* Sets the counts of rounds, and adds up the jobs of the latest. */
static void sum_rounds(struct ledger *ledger)
{
    if (ledger->job_count == 0)
        return;
    const struct ledger_job *end = ledger->jobs + ledger->job_count;
    const struct ledger_job *latest = ledger->jobs;
    for (const struct ledger_job *job = ledger->jobs; job < end; job++) {
        ledger->rounds += !job->stamp.joined;
        if (job->stamp.round >= latest->stamp.round)
            latest = job;
    }
    struct round *round = &ledger->round;
    for (const struct ledger_job *job = ledger->jobs; job < end; job++) {
        if (job != latest && (job->stamp.round != latest->stamp.round || job->stamp.round == 0))
            continue;
        if (round->started == 0 || job->round.started < round->started)
            round->started = job->round.started;
        if (job->round.planned > round->planned)
            round->planned = job->round.planned;
        round->workers += job->round.workers;
        ledger->round_entries += job->results;
    }
}

static bool fill(struct ledger *ledger, const char *tasks, struct error *error)
{
    if (!(ledger->list = tasklist_open(tasks, error)))
        return false;
    const uint64_t rows = tasklist_rows(ledger->list);
    if (rows >= UINT32_MAX || __builtin_mul_overflow(rows, ledger->reps, &ledger->tasks) ||
        ledger->tasks >= UINT64_C(1) << 40 ||
        !(ledger->places = calloc(ledger->tasks + 1, sizeof *ledger->places)) ||
        !(ledger->fingerprints = calloc(rows + 1, sizeof *ledger->fingerprints)))
        return error_set(error, "%s has too many tasks to keep track of in memory",
                         ledger->folder.text);
    ledger->counts[TASK_PENDING] = ledger->tasks;

    if (!ledger_add_journal(ledger, 0, error) || !ledger_read(ledger, error))
        return false;
    sum_rounds(ledger);
    return true;
}

struct ledger *ledger_open_run(const char *folder, const char *tasks, uint64_t run, uint64_t reps,
                               struct error *error)
{
    struct ledger *ledger = calloc(1, sizeof *ledger);
    if (!ledger)
        return error_memory(error), NULL;
    snprintf(ledger->folder.text, sizeof ledger->folder.text, "%s", folder);
    ledger->fd = -1;
    ledger->stamp.run = run;
    ledger->reps = reps > 0 ? reps : 1;
    if (fill(ledger, tasks, error))
        return ledger;
    ledger_close(ledger);
    return NULL;
}

struct ledger *ledger_open(const char *folder, uint64_t reps, struct error *error)
{
    return ledger_open_run(folder, path_join(folder, FILE_TASKS).text, 0, reps, error);
}

void ledger_close(struct ledger *ledger)
{
    if (!ledger)
        return;
    journal_close(&ledger->journal);
    ledger_reader_close(&ledger->reader);
    tasklist_close(ledger->list);
    if (ledger->fd >= 0)
        close(ledger->fd);
    for (uint32_t i = 0; i < ledger->journal_count; i++)
        buffer_free(&ledger->journals[i].hosts);
    for (uint32_t i = 0; i < ledger->host_count; i++)
        free(ledger->hosts[i]);
    hash_map_free(&ledger->host_numbers);
    buffer_free(&ledger->starts);
    free(ledger->jobs);
    free(ledger->journals);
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

bool ledger_read_entry(const struct ledger *ledger, struct ledger_reader *reader, uint64_t task,
                       struct entry *entry, struct error *error)
{
    if (!reader->cache && !(reader->cache = journal_cache_new()))
        return error_memory(error);
    const uint32_t journal = ledger_journal_of(ledger, task);
    const int fd = ledger_open_journal(ledger, reader, journal, false);
    if (fd < 0 || !journal_cache_read(reader->cache, journal, fd, offset_of(ledger, task), entry))
        return error_system(error, "cannot read %s", ledger_journal_path(ledger, journal).text);
    const struct buffer *hosts = &ledger->journals[journal].hosts;
    const bool named = entry->host < hosts->size / sizeof(uint32_t);
    entry->host = named ? ((const uint32_t *)hosts->data)[entry->host] : 0;
    return true;
}

const char *ledger_host(const struct ledger *ledger, uint32_t number)
{
    return number > 0 && number <= ledger->host_count ? ledger->hosts[number - 1] : "";
}
