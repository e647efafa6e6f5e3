#include "late_folder.h"

#include <math.h>
#include <stdlib.h>

enum { VERSIONS = 64 };

struct life {
    double made;
    double removed;
};

struct version {
    double written;
    struct lease lease;
    struct buffer blocks;
    struct buffer answers;
};

struct lease_file {
    struct version next;
    struct version versions[VERSIONS]; /* by beat, going round */
    uint64_t beats;
};

struct ask_file {
    struct life life;
    struct ask ask;
};

struct late_folder {
    uint32_t jobs;
    double lateness;
    struct life *lives;
    struct lease_file *leases;
    struct buffer asks;
    uint64_t *listed_jobs;
    struct buffer listed_asks;
};

static bool existed(struct life life, double then)
{
    return life.made <= then && then < life.removed;
}

static void add(struct buffer *into, const void *data, size_t size)
{
    buffer_add(into, data, size);
    if (into->failed)
        abort();
}

struct late_folder *late_folder_new(uint32_t jobs, double lateness)
{
    struct late_folder *folder = malloc(sizeof *folder);
    if (!folder)
        abort();
    *folder = (struct late_folder){jobs, lateness, calloc(jobs + 1, sizeof *folder->lives),
                                   calloc(jobs + 1, sizeof *folder->leases),
                                   .listed_jobs = calloc(jobs, sizeof *folder->listed_jobs)};
    if (!folder->lives || !folder->leases || !folder->listed_jobs)
        abort();
    return folder;
}

static void free_version(struct version *version)
{
    buffer_free(&version->blocks);
    buffer_free(&version->answers);
}

void late_folder_free(struct late_folder *folder)
{
    for (uint32_t job = 1; job <= folder->jobs; job++) {
        free_version(&folder->leases[job].next);
        for (size_t i = 0; i < VERSIONS; i++)
            free_version(&folder->leases[job].versions[i]);
    }
    buffer_free(&folder->asks);
    buffer_free(&folder->listed_asks);
    free(folder->listed_jobs);
    free(folder->leases);
    free(folder->lives);
    free(folder);
}

static void copy(struct version *into, const struct lease *lease)
{
    into->blocks.size = into->answers.size = 0;
    add(&into->blocks, lease->blocks, lease->block_count * sizeof *lease->blocks);
    add(&into->answers, lease->answers, lease->answer_count * sizeof *lease->answers);
    into->lease = *lease;
    into->lease.blocks = (const struct task_block *)into->blocks.data;
    into->lease.answers = (const struct answer *)into->answers.data;
}

void late_folder_set(struct late_folder *folder, uint64_t job, const struct lease *lease)
{
    copy(&folder->leases[job].next, lease);
}

void late_folder_beat(struct late_folder *folder, uint64_t job, double now)
{
    struct lease_file *file = &folder->leases[job];
    struct version *version = &file->versions[++file->beats % VERSIONS];
    if (!late_folder_has(folder, job))
        folder->lives[job] = (struct life){now, INFINITY};
    copy(version, &file->next.lease);
    version->lease.beat = file->beats;
    version->written = now;
}

bool late_folder_has(const struct late_folder *folder, uint64_t job)
{
    return isinf(folder->lives[job].removed);
}

bool late_folder_remove(struct late_folder *folder, uint64_t job, double now)
{
    if (!late_folder_has(folder, job))
        return false;
    folder->lives[job].removed = now;
    return true;
}

void late_folder_ask(struct late_folder *folder, const struct ask *ask, double now)
{
    add(&folder->asks, &(struct ask_file){{now, INFINITY}, *ask}, sizeof(struct ask_file));
}

void late_folder_withdraw(struct late_folder *folder, const struct ask *ask, double now)
{
    struct ask_file *files = (struct ask_file *)folder->asks.data;
    size_t kept = 0;
    for (size_t i = 0; i < folder->asks.size / sizeof *files; i++) {
        if (files[i].ask.from == ask->from && files[i].ask.number == ask->number)
            files[i].life.removed = fmin(files[i].life.removed, now);
        if (files[i].life.removed >= now - folder->lateness)
            files[kept++] = files[i];
    }
    folder->asks.size = kept * sizeof *files;
}

struct listing late_folder_list(struct late_folder *folder, double then)
{
    const struct ask_file *files = (const struct ask_file *)folder->asks.data;
    size_t count = 0;
    for (uint32_t job = 1; job <= folder->jobs; job++)
        if (existed(folder->lives[job], then))
            folder->listed_jobs[count++] = job;
    folder->listed_asks.size = 0;
    for (size_t i = 0; i < folder->asks.size / sizeof *files; i++)
        if (existed(files[i].life, then))
            add(&folder->listed_asks, &files[i].ask, sizeof files[i].ask);
    return (struct listing){folder->listed_jobs, count,
                            (const struct ask *)folder->listed_asks.data,
                            folder->listed_asks.size / sizeof(struct ask)};
}

const struct lease *late_folder_read(const struct late_folder *folder, uint64_t job, double then)
{
    const struct lease_file *file = &folder->leases[job];
    if (!existed(folder->lives[job], then))
        return NULL;
    uint64_t beat = file->beats;
    while (file->versions[beat % VERSIONS].written > then && beat + VERSIONS > file->beats + 1)
        beat--;
    return &file->versions[beat % VERSIONS].lease;
}
