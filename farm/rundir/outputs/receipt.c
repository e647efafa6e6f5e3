#include "rundir/outputs/receipt.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rundir/blocks.h"
#include "rundir/files.h"

enum { RECEIPT_BLOCK = 11 };

static struct hash add_bytes(struct hash hash, struct bytes bytes)
{
    const struct hash part = hash_bytes(bytes, 0);
    return hash_mix(hash, part.low, part.high);
}

static struct hash add_manifest(struct hash hash, const json_t *manifest)
{
    static const char *const members[] = {"rankfarm", "kind", "id",         "seed",
                                          "settings", "reps", "exact_text", NULL};
    for (const char *const *name = members; *name; name++) {
        char *text = json_dumps(json_object_get(manifest, *name), JSON_ENCODE_ANY | JSON_SORT_KEYS);
        hash = add_bytes(hash, bytes_of(text ? text : ""));
        free(text);
    }
    return hash;
}

/* Every row of a complete run has been fingerprinted. */
static struct hash add_tasks(struct hash hash, const struct ledger *ledger)
{
    const struct layout *layout = tasklist_layout(ledger->list);
    hash = hash_mix(hash, layout->shown, layout->label_count);
    for (size_t i = 0; i < layout->label_count; i++)
        hash = hash_mix(hash, i, layout->labels[i]);
    return add_bytes(hash, (struct bytes){(const uint8_t *)ledger->fingerprints,
                                          tasklist_rows(ledger->list) * sizeof(struct hash)});
}

/* Journals only grow, so the number of a job's results says which they are. Readers meet the jobs
 * in any order. */
static struct hash add_results(struct hash hash, const struct ledger *ledger)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < ledger->job_count; i++) {
        const struct ledger_job *job = &ledger->jobs[i];
        const struct hash name = {job->stamp.job, (uint64_t)job->round.started};
        if (job->results > 0)
            sum += hash_mix(name, job->results, 0).low;
    }
    return hash_mix(hash, sum, ledger->damaged_bytes);
}

/* No program can change a file and leave its ctime as it was. */
static struct hash add_files(struct hash hash, const char *folder, const char *const *names)
{
    for (; names && *names; names++) {
        struct stat status;
        if (stat(path_join(folder, *names).text, &status) != 0)
            status = (struct stat){0};
        hash = hash_mix(hash, status.st_ino, (uint64_t)status.st_size);
        hash = hash_mix(hash, (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec);
    }
    return hash;
}

/* The kind's lines name the folder as it was typed. */
static struct hash hash_all(const struct rundir *run, const struct job_kind *kind,
                            struct bytes setup)
{
    static const char *const common[] = {FILE_RESULTS, FILE_PARTIAL, FILE_STATUS, NULL};
    struct hash hash = add_bytes(hash_bytes(setup, 0), bytes_of(run->folder));
    hash = add_results(add_tasks(add_manifest(hash, run->manifest), run->ledger), run->ledger);
    return add_files(add_files(hash, run->folder, common), run->folder, kind->files);
}

/* The counts of `written`, in their order in the file. */
struct counts {
    uint64_t *places[8];
};

static struct counts counts_of(struct written *written)
{
    struct results_csv *results = &written->results;
    struct status_csv *statuses = &written->statuses;
    return (struct counts){{&results->rows, &results->no_tables, &results->too_wide,
                            &results->first_no_table, &results->guard.guarded, &statuses->warned,
                            &statuses->first_warned, &statuses->guard.guarded}};
}

/* The block's checksum stands in for a sync. */
void receipt_write(const struct rundir *run, const struct job_kind *kind, struct bytes setup,
                   const struct written *written)
{
    if (run->ledger->counts[TASK_PENDING] > 0 || written->kind_lines.failed)
        return;
    struct written copy = *written;
    const struct counts counts = counts_of(&copy);
    const struct bytes lines = buffer_bytes(&written->kind_lines);
    struct buffer head = {0}, body = {0};
    put_hash(&body, hash_all(run, kind, setup));
    for (size_t i = 0; i < sizeof counts.places / sizeof *counts.places; i++)
        put_count(&body, *counts.places[i]);
    block_put_head(&head, RECEIPT_BLOCK, buffer_bytes(&body), lines);
    const int fd = open(path_join(run->folder, FILE_RECEIPT).text,
                        O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd >= 0 && !body.failed)
        file_write_parts(fd, (struct bytes[]){buffer_bytes(&head), buffer_bytes(&body), lines});
    if (fd >= 0)
        close(fd);
    buffer_free(&head);
    buffer_free(&body);
}

static bool read_counts(struct cursor body, uint64_t tasks, struct written *written)
{
    *written = (struct written){.results_name = FILE_RESULTS};
    const struct counts counts = counts_of(written);
    for (size_t i = 0; i < sizeof counts.places / sizeof *counts.places; i++)
        *counts.places[i] = cursor_count(&body);
    if (body.bad || written->results.first_no_table >= tasks ||
        written->statuses.first_warned >= tasks)
        return false;
    buffer_add_bytes(&written->kind_lines, cursor_take(&body, body.left));
    return !written->kind_lines.failed;
}

bool receipt_read(const struct rundir *run, const struct job_kind *kind, struct bytes setup,
                  struct written *written)
{
    if (run->ledger->counts[TASK_PENDING] > 0)
        return false;
    const int fd = open(path_join(run->folder, FILE_RECEIPT).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct buffer storage = {0};
    struct block block;
    bool current = block_read(fd, 0, &storage, &block) == BLOCK_WHOLE;
    if (current) {
        struct cursor body = cursor_on(block.body);
        current = hash_equal(cursor_hash(&body), hash_all(run, kind, setup)) &&
                  read_counts(body, run->ledger->tasks, written);
    }
    close(fd);
    buffer_free(&storage);
    return current;
}
