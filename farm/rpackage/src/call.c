/* One call on a pool: claimed, begun, awaited in short steps, and released whatever happens. */

#include <fcntl.h>

#include "base/clock.h"
#include "collector.h"
#include "pool.h"
#include "rundir/blocks.h"
#include "rundir/files.h"
#include "rundir/journal.h"

enum { OUTPUT_A_STEP = 1 << 20, FREEING_UNIT = 4 << 20 };
static const double freeing_rate = 2e9; /* bytes a second */
static const double step = 0.1;

/* Waits for the end of a call that was cancelled. */
SEXP call_claim(SEXP handle)
{
    struct pool *pool = pool_of(handle);
    if (pool->claimed)
        refuse("the pool is in the middle of another call");
    while (pool->calling) {
        R_CheckUserInterrupt();
        pool_hear(pool_of(handle), step);
        if (!pool->calling)
            pool_tidy(pool);
    }
    pool->claimed = true;
    return R_NilValue;
}

static double number(SEXP request, const char *name)
{
    SEXP value = member(request, name);
    return value == R_NilValue ? 0 : Rf_asReal(value);
}

/* `texts` are those of struct pool_call, or NULL. False if the pool has ended. */
SEXP call_begin(SEXP handle, SEXP request, SEXP texts, SEXP setup)
{
    struct pool *pool = pool_of(handle);
    const struct pool_call call = {
        .seed = (int64_t)number(request, "seed"),
        .timeout = number(request, "timeout"),
        .deadline = number(request, "deadline"),
        .memory = (uint64_t)number(request, "memory"),
        .retries = (uint64_t)number(request, "retries"),
        .reps = (uint64_t)number(request, "reps"),
        .max_failures = (uint64_t)number(request, "max_failures"),
        .has_folder = texts != R_NilValue,
        .seed_given = number(request, "seed_given") != 0,
        .fresh = number(request, "fresh") != 0,
        .keep_results = number(request, "keep_results") != 0,
        .retry_failed = number(request, "retry_failed") != 0,
        .quiet = number(request, "progress") == 0,
    };
    struct buffer *body = &pool->bytes;
    body->size = 0;
    buffer_add(body, &call, sizeof call);
    for (R_xlen_t i = 0; i < Rf_xlength(texts); i++) {
        SEXP item = STRING_ELT(texts, i);
        const char *text = i < 2 ? Rf_translateChar(item) : Rf_translateCharUTF8(item);
        put_counted(body, (struct bytes){(const uint8_t *)text, strlen(text) + 1});
    }
    rvalue_put(body, setup);
    pool->calling =
        pool_send(pool->socket, (struct pool_head){.kind = POOL_CALL}, buffer_bytes(body));
    buffer_clear(body);
    return Rf_ScalarLogical(pool->calling);
}

static int open_scratch(const struct pool *pool, const char *name)
{
    return open(path_join(pool->scratch.text, name).text, O_RDWR | O_CLOEXEC);
}

/* What has been read is not needed again, and its pages can hold the next results. Some kernels
 * write a range to disk before they drop it, so this goes on only while it is quick. */
static void free_what_was_read(struct pool *pool)
{
    const uint64_t end = pool->journal_read - pool->journal_read % FREEING_UNIT;
    if (end == pool->journal_freed || pool->freeing_seconds > 0.05 + (double)end / freeing_rate)
        return;
    const double start = clock_seconds();
    fallocate(pool->journal, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)pool->journal_freed,
              (off_t)(end - pool->journal_freed));
    pool->journal_freed = end;
    pool->freeing_seconds += clock_seconds() - start;
}

static void follow_journal(struct pool *pool, uint64_t end, SEXP collector)
{
    if (pool->journal < 0 && end > 0)
        pool->journal = open_scratch(pool, FILE_JOURNAL);
    for (struct block block; pool->journal_read < end; pool->journal_read = block_end(&block)) {
        R_CheckUserInterrupt();
        free_what_was_read(pool);
        if (block_read(pool->journal, pool->journal_read, &pool->bytes, &block) != BLOCK_WHOLE)
            Rf_errorcall(R_NilValue, "cannot read the results in %s", pool->scratch.text);
        struct cursor entries = cursor_on(block.body);
        for (struct entry entry; block.kind == JOURNAL_RESULTS && entries.left > 0;) {
            if (!entry_read(&entries, &entry))
                refuse("a stored value is damaged");
            collector_add(collector, entry.row, &entry.outcome);
        }
    }
}

/* Waits a moment for news, and returns its `kind` and any `notice`, with the tasks that are `done`
 * and have `failed`. Results go into the collector, if there is one; its tasks must not be
 * repeated. */
SEXP call_await(SEXP handle, SEXP collector)
{
    static const char *const ends[] = {[RUN_DONE] = "done",
                                       [RUN_FAILURES] = "done",
                                       [RUN_STOPPED] = "stopped",
                                       [RUN_REFUSED] = "refused",
                                       [RUN_BROKEN] = "broken"};
    struct pool *pool = pool_of(handle);
    const struct pool_head *head = &pool->head;
    const bool heard = pool_hear(pool, step);
    R_CheckUserInterrupt();
    if (heard && collector != R_NilValue)
        follow_journal(pool, head->journal_size, collector);
    const char *kind = pool->socket < 0          ? "gone"
                       : !heard                  ? "none"
                       : head->kind == POOL_END  ? ends[head->number]
                       : head->kind == POOL_NOTE ? "note"
                                                 : "progress";
    SEXP news =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"kind", "notice", "done", "failed", ""}));
    SET_VECTOR_ELT(news, 0, Rf_mkString(kind));
    struct cursor notice = cursor_on(buffer_bytes(&pool->body));
    if (heard && notice.left > 0)
        SET_VECTOR_ELT(news, 1, rvalue_read(&notice));
    SET_VECTOR_ELT(news, 2, Rf_ScalarReal((double)head->done));
    SET_VECTOR_ELT(news, 3, Rf_ScalarReal((double)head->failed));
    UNPROTECT(1);
    return news;
}

/* The next whole lines that tasks have printed, or NULL. */
SEXP call_output(SEXP handle)
{
    struct pool *pool = pool_of(handle);
    if (pool->output < 0 && (pool->output = open_scratch(pool, FILE_OUTPUT)) < 0)
        return R_NilValue;
    if (!buffer_reserve(&pool->spare, OUTPUT_A_STEP))
        refuse("out of memory");
    uint8_t *text = pool->spare.data;
    const int64_t got = file_read_at(pool->output, text, OUTPUT_A_STEP, pool->output_read);
    const uint8_t *last = got > 0 ? memrchr(text, '\n', (size_t)got) : NULL;
    if (!last && got < OUTPUT_A_STEP)
        return R_NilValue;
    const size_t size = last ? (size_t)(last - text) + 1 : OUTPUT_A_STEP;
    pool->output_read += size;
    return Rf_ScalarString(string_of((struct bytes){text, size}, CE_NATIVE));
}

/* Cancels the call if it is still running, and waits up to `seconds` for that. */
SEXP call_release(SEXP handle, SEXP seconds)
{
    struct pool *pool = R_ExternalPtrAddr(handle);
    pool->claimed = false;
    if (pool->calling)
        pool_send(pool->socket, (struct pool_head){.kind = POOL_CANCEL}, (struct bytes){0});
    const double deadline = clock_seconds() + Rf_asReal(seconds);
    while (pool->calling && pool->socket >= 0 && clock_seconds() < deadline)
        pool_hear(pool, step / 2);
    if (!pool->calling)
        pool_tidy(pool);
    return R_NilValue;
}
