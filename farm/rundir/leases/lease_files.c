#include "rundir/leases/lease_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/job_files.h"
#include "wire/cursor.h"

#define ASK_ENDING ".%" PRIx64 ".%" PRIu64 ".%" PRIu64 ".%" PRIu64 ".ask"

struct path ask_file(const char *folder, const struct ask *ask)
{
    char ending[128];
    snprintf(ending, sizeof ending, ASK_ENDING, ask->to, ask->number, ask->workers, ask->load);
    return job_file(folder, ask->from, ending);
}

static bool parse_ask(const char *name, struct ask *ask)
{
    int end = 0;
    return sscanf(name, "%16" SCNx64 ASK_ENDING "%n", &ask->from, &ask->to, &ask->number,
                  &ask->workers, &ask->load, &end) == 5 &&
           end > 0 && name[end] == '\0' && ask->workers <= UINT32_MAX;
}

static int compare_jobs(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

bool lease_files_list(struct lease_reader *reader, struct listing *listing, struct error *error)
{
    *listing = (struct listing){0};
    reader->jobs.size = reader->asks.size = 0;
    if (!job_files_list(reader->folder, &reader->names, error))
        return false;
    for (const char *name = NULL; (name = file_next_name(&reader->names, name));) {
        const uint64_t job = job_of_file(name, JOB_LEASE);
        struct ask ask;
        if (job)
            buffer_add(&reader->jobs, &job, sizeof job);
        else if (parse_ask(name, &ask))
            buffer_add(&reader->asks, &ask, sizeof ask);
    }
    *listing = (struct listing){
        (const uint64_t *)reader->jobs.data, reader->jobs.size / sizeof(uint64_t),
        (const struct ask *)reader->asks.data, reader->asks.size / sizeof(struct ask)};
    if (listing->job_count > 1)
        qsort(reader->jobs.data, listing->job_count, sizeof(uint64_t), compare_jobs);
    return !(reader->jobs.failed || reader->asks.failed) || error_memory(error);
}

static void put_block(struct buffer *into, const struct task_block *block)
{
    put_count(into, block->first);
    put_count(into, block->end);
    buffer_add_byte(into, block->used);
}

static struct task_block read_block(struct cursor *cursor)
{
    struct task_block block = {.first = cursor_count(cursor)};
    block.end = cursor_count(cursor);
    block.used = cursor_byte(cursor);
    return block;
}

void lease_put(struct buffer *into, const struct lease *lease)
{
    put_count(into, lease->round);
    buffer_add_byte(into, (uint8_t)lease->state);
    put_count(into, lease->workers);
    put_count(into, lease->spare);
    put_count(into, lease->recorded);
    put_count(into, lease->block_count);
    for (size_t i = 0; i < lease->block_count; i++)
        put_block(into, &lease->blocks[i]);
    put_count(into, lease->answer_count);
    for (size_t i = 0; i < lease->answer_count; i++) {
        put_word(into, lease->answers[i].to);
        put_count(into, lease->answers[i].number);
        put_block(into, &lease->answers[i].gift);
        buffer_add_byte(into, lease->answers[i].final);
    }
}

static bool read_lease(struct lease_reader *reader, struct cursor cursor, struct lease *lease)
{
    reader->blocks.size = reader->answers.size = 0;
    lease->round = cursor_count(&cursor);
    const uint8_t state = cursor_byte(&cursor);
    lease->state = (enum lease_state)state;
    lease->workers = cursor_count(&cursor);
    lease->spare = cursor_count(&cursor);
    lease->recorded = cursor_count(&cursor);
    lease->block_count = cursor_count(&cursor);
    for (size_t i = 0; i < lease->block_count && !cursor.bad; i++) {
        const struct task_block block = read_block(&cursor);
        buffer_add(&reader->blocks, &block, sizeof block);
    }
    lease->answer_count = cursor_count(&cursor);
    for (size_t i = 0; i < lease->answer_count && !cursor.bad; i++) {
        struct answer answer = {.to = cursor_word(&cursor)};
        answer.number = cursor_count(&cursor);
        answer.gift = read_block(&cursor);
        answer.final = cursor_byte(&cursor);
        buffer_add(&reader->answers, &answer, sizeof answer);
    }
    lease->blocks = (const struct task_block *)reader->blocks.data;
    lease->answers = (const struct answer *)reader->answers.data;
    return !cursor.bad && state < LEASE_STATES && !reader->blocks.failed && !reader->answers.failed;
}

bool lease_files_read(struct lease_reader *reader, uint64_t job, struct lease_reading *reading)
{
    if (!pulse_read(job_file(reader->folder, job, JOB_LEASE).text, &reader->storage,
                    &reading->pulse))
        return false;
    reading->lease.beat = reading->pulse.beat;
    reading->whole = read_lease(reader, cursor_on(reading->pulse.body), &reading->lease);
    if (!reading->whole)
        reading->lease = (struct lease){0};
    return true;
}

void lease_reader_free(struct lease_reader *reader)
{
    buffer_free(&reader->names);
    buffer_free(&reader->jobs);
    buffer_free(&reader->asks);
    buffer_free(&reader->storage);
    buffer_free(&reader->blocks);
    buffer_free(&reader->answers);
}

bool lease_files_clear(const char *folder, struct error *error)
{
    struct lease_reader reader = {.folder = folder};
    struct listing listing;
    const bool ok = lease_files_list(&reader, &listing, error);
    for (size_t i = 0; i < listing.job_count; i++)
        unlink(job_file(folder, listing.jobs[i], JOB_LEASE).text);
    for (size_t i = 0; i < listing.ask_count; i++)
        unlink(ask_file(folder, &listing.asks[i]).text);
    lease_reader_free(&reader);
    return ok;
}
