/* What the session sends in a call on a pool: claimed, begun, and released whatever happens. */

#include "base/clock.h"
#include "pool.h"

static const double step = 0.1;

/* Waits for the end of a call that was cancelled. False if the pool has ended meanwhile. */
SEXP call_claim(SEXP handle)
{
    struct pool *pool = pool_of(handle);
    if (pool->claimed)
        refuse("the pool is in the middle of another call");
    while (pool->calling) {
        R_CheckUserInterrupt();
        pool_hear(pool, step);
    }
    pool_hear(pool, 0); /* between calls, its end is all that there is to hear */
    pool->claimed = pool->socket >= 0;
    return Rf_ScalarLogical(pool->claimed);
}

static double number(SEXP request, const char *name)
{
    SEXP value = member(request, name);
    return value == R_NilValue ? 0 : Rf_asReal(value);
}

static void put_text(struct buffer *body, const char *text)
{
    put_counted(body, (struct bytes){(const uint8_t *)text, strlen(text) + 1});
}

static void put_layout(struct buffer *body, SEXP table)
{
    SEXP labels = member(table, "labels");
    SEXP names = Rf_getAttrib(member(table, "columns"), R_NamesSymbol);
    put_count(body, (uint64_t)number(table, "shown"));
    put_count(body, (uint64_t)Rf_xlength(labels));
    for (R_xlen_t i = 0; i < Rf_xlength(labels); i++)
        put_count(body, (uint64_t)INTEGER_ELT(labels, i) - 1);
    put_count(body, (uint64_t)Rf_xlength(names));
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        put_text(body, Rf_translateCharUTF8(STRING_ELT(names, i)));
}

/* The call goes out with its first rows. `table` is as for tasks_send, and `texts` are those of
 * struct pool_call, or NULL. */
SEXP call_begin(SEXP handle, SEXP request, SEXP table, SEXP texts, SEXP setup)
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
        .positional = member(table, "identities") == R_NilValue,
        .has_folder = texts != R_NilValue,
        .seed_given = number(request, "seed_given") != 0,
        .fresh = number(request, "fresh") != 0,
        .keep_results = number(request, "keep_results") != 0,
        .retry_failed = number(request, "retry_failed") != 0,
        .join = number(request, "join") != 0,
        .quiet = number(request, "progress") == 0,
    };
    struct buffer *body = pool_say(pool, POOL_CALL, 0);
    buffer_add(body, &call, sizeof call);
    if (call.has_folder)
        put_layout(body, table);
    for (R_xlen_t i = 0; i < Rf_xlength(texts); i++) {
        SEXP item = STRING_ELT(texts, i);
        put_text(body, i < 2 ? Rf_translateChar(item) : Rf_translateCharUTF8(item));
    }
    rvalue_put(body, setup);
    pool_said(pool);
    pool->rows_sent = pool->done = pool->failed = 0;
    return R_NilValue;
}

/* Adds a task with one field to a positional call that stays open. Its number and the worker that
 * must run it count from 1. */
SEXP call_add(SEXP handle, SEXP worker, SEXP task, SEXP field)
{
    struct pool *pool = pool_of(handle);
    pool->bytes.size = 0;
    rvalue_put(&pool->bytes, field);
    struct buffer *body = pool_say(pool, POOL_ROWS, (uint32_t)Rf_asInteger(worker));
    put_word(body, (uint64_t)Rf_asReal(task) - 1);
    put_counted(body, buffer_bytes(&pool->bytes));
    buffer_clear(&pool->bytes);
    pool_said(pool);
    pool_flush(pool);
    return R_NilValue;
}

static SEXP tell_of_task(SEXP handle, enum pool_kind kind, SEXP task)
{
    struct pool *pool = pool_of(handle);
    put_word(pool_say(pool, kind, 0), (uint64_t)Rf_asReal(task) - 1);
    pool_said(pool);
    pool_flush(pool);
    return R_NilValue;
}

SEXP call_drop(SEXP handle, SEXP task)
{
    return tell_of_task(handle, POOL_DROP, task);
}

SEXP call_interrupt(SEXP handle, SEXP task)
{
    return tell_of_task(handle, POOL_INTERRUPT, task);
}

/* `question` is what news_await gave. */
SEXP call_answer(SEXP handle, SEXP question, SEXP answer)
{
    struct pool *pool = pool_of(handle);
    struct buffer *body = pool_say(pool, POOL_ANSWER, (uint32_t)number(question, "rank"));
    buffer_add(body, RAW(member(question, "serial")), sizeof(uint64_t));
    rvalue_put(body, answer);
    pool_said(pool);
    pool_flush(pool);
    return R_NilValue;
}

/* Cancels the call if it is still running, and waits up to `seconds` for that. */
SEXP call_release(SEXP handle, SEXP seconds)
{
    struct pool *pool = R_ExternalPtrAddr(handle);
    pool->claimed = false;
    pool_tidy(pool);
    if (pool->calling && pool->socket >= 0)
        pool_tell(pool, POOL_CANCEL);
    const double deadline = clock_seconds() + Rf_asReal(seconds);
    while (pool->calling && pool->socket >= 0 && clock_seconds() < deadline)
        pool_hear(pool, step / 2);
    return R_NilValue;
}
