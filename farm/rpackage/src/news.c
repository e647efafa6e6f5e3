/* What the session hears from its pool during a call. */

#include "base/clock.h"
#include "collector.h"
#include "pool.h"
#include "run_reader.h"

enum { KIND, NOTICE, DONE, FAILED, OUTPUT, QUESTION, RESULTS };

static SEXP raw_of(struct bytes bytes)
{
    SEXP raw = Rf_allocVector(RAWSXP, (R_xlen_t)bytes.size);
    if (bytes.size > 0)
        memcpy(RAW(raw), bytes.data, bytes.size);
    return raw;
}

static SEXP decode(struct bytes bytes)
{
    struct cursor cursor = cursor_on(bytes);
    return cursor.left > 0 ? rvalue_read(&cursor) : R_NilValue;
}

/* Reading a value may load packages and fail, so it is left to whoever wants the value. */
SEXP news_decode(SEXP raw)
{
    return decode((struct bytes){RAW(raw), (size_t)XLENGTH(raw)});
}

static void list_result(SEXP news, uint64_t task, const char *status, const struct outcome *outcome)
{
    SEXP result =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"task", "status", "message", "value", ""}));
    SET_VECTOR_ELT(result, 0, Rf_ScalarReal((double)task + 1));
    SET_VECTOR_ELT(result, 1, Rf_mkString(status));
    SET_VECTOR_ELT(result, 2, Rf_ScalarString(string_of(outcome->message, CE_UTF8)));
    SET_VECTOR_ELT(result, 3, raw_of(outcome->value));
    SET_VECTOR_ELT(news, RESULTS, Rf_cons(result, VECTOR_ELT(news, RESULTS)));
    UNPROTECT(1);
}

static void take_result(struct pool *pool, SEXP into, SEXP news, struct cursor body)
{
    const uint64_t task = cursor_count(&body);
    const struct bytes whole = {body.at, body.left};
    struct outcome outcome;
    if (!outcome_read(&body, &outcome))
        refuse("a result is damaged");
    pool->done++;
    pool->failed += outcome.status != TASK_OK;
    if (into == R_NilValue)
        list_result(news, task, task_status_name(outcome.status), &outcome);
    else if (TYPEOF(into) == VECSXP)
        collector_add(into, task, &outcome);
    else
        run_reader_keep(run_reader_of(into), task, whole);
}

static SEXP read_output(struct cursor report, R_xlen_t count)
{
    SEXP output = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"task", "rank", "text", ""}));
    double *tasks = REAL(SET_VECTOR_ELT(output, 0, Rf_allocVector(REALSXP, count)));
    int *ranks = INTEGER(SET_VECTOR_ELT(output, 1, Rf_allocVector(INTSXP, count)));
    SEXP texts = SET_VECTOR_ELT(output, 2, Rf_allocVector(STRSXP, count));
    R_xlen_t i = 0;
    for (struct record record; record_read(&report, &record);) {
        if (record.kind != RECORD_OUTPUT)
            continue;
        struct cursor body = cursor_on(record.body);
        const uint64_t task = cursor_word(&body);
        tasks[i] = task == NO_TASK ? NA_REAL : (double)task + 1;
        ranks[i] = (int)cursor_word(&body);
        SET_STRING_ELT(texts, i++, string_of(cursor_take(&body, body.left), CE_NATIVE));
    }
    UNPROTECT(1);
    return output;
}

static void take_report(struct pool *pool, SEXP into, SEXP news, const struct cursor report)
{
    R_xlen_t outputs = 0;
    struct cursor rest = report;
    for (struct record record; record_read(&rest, &record);) {
        struct cursor body = cursor_on(record.body);
        outputs += record.kind == RECORD_OUTPUT;
        if (record.kind == RECORD_RESULT)
            take_result(pool, into, news, body);
        else if (record.kind == RECORD_CANCELLED)
            list_result(news, cursor_count(&body), "cancelled", &(struct outcome){0});
    }
    if (outputs > 0)
        SET_VECTOR_ELT(news, OUTPUT, read_output(report, outputs));
}

static SEXP read_question(uint32_t rank, struct cursor body)
{
    SEXP question = PROTECT(
        Rf_mkNamed(VECSXP, (const char *[]){"rank", "serial", "waits", "task", "value", ""}));
    const uint64_t serial = cursor_word(&body);
    const uint64_t task = cursor_word(&body);
    SET_VECTOR_ELT(question, 0, Rf_ScalarInteger((int)rank));
    SET_VECTOR_ELT(question, 1, raw_of((struct bytes){(const uint8_t *)&serial, sizeof serial}));
    SET_VECTOR_ELT(question, 2, Rf_ScalarLogical(serial != 0));
    SET_VECTOR_ELT(question, 3, Rf_ScalarReal(task == NO_TASK ? NA_REAL : (double)task + 1));
    SET_VECTOR_ELT(question, 4, decode(cursor_take(&body, body.left)));
    UNPROTECT(1);
    return question;
}

/* Returns the kind of news. */
static const char *take_message(struct pool *pool, SEXP into, SEXP news)
{
    static const char *const ends[] = {
        [RUN_DONE] = "done",       [RUN_FAILURES] = "done", [RUN_STOPPED] = "stopped",
        [RUN_REFUSED] = "refused", [RUN_BROKEN] = "broken", [RUN_CLOSED] = "broken"};
    const struct pool_head *head = &pool->head;
    struct cursor body = cursor_on(buffer_bytes(&pool->body));
    if (head->kind == POOL_REPORT) {
        take_report(pool, into, news, body);
        return "progress";
    }
    if (head->kind == POOL_SEND_ROWS)
        return "rows";
    if (head->kind == POOL_QUESTION) {
        SET_VECTOR_ELT(news, QUESTION, read_question(head->number, body));
        return "question";
    }
    if (head->kind != POOL_NOTE) {
        pool->done = cursor_word(&body);
        pool->failed = cursor_word(&body);
    }
    SET_VECTOR_ELT(news, NOTICE, decode(cursor_take(&body, body.left)));
    return head->kind == POOL_END    ? ends[head->number]
           : head->kind == POOL_NOTE ? "note"
                                     : "progress";
}

/* Waits up to `seconds` for news, and returns its `kind`, any `notice`, `output` or `question`, and
 * the tasks that are `done` and have `failed`. Results go `into` a collector or a run that run_new
 * made. With NULL for that they come as the pairlist `results`, each value as raw bytes. */
SEXP news_await(SEXP handle, SEXP into, SEXP seconds)
{
    struct pool *pool = pool_of(handle);
    R_CheckUserInterrupt();
    SEXP news = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"kind", "notice", "done", "failed",
                                                            "output", "question", "results", ""}));
    const char *kind = "none";
    const double end = clock_seconds() + Rf_asReal(seconds);
    for (double left = Rf_asReal(seconds); left >= 0 && pool_hear(pool, left);
         left = end - clock_seconds()) {
        kind = take_message(pool, into, news);
        if (pool->head.kind != POOL_REPORT || VECTOR_ELT(news, OUTPUT) != R_NilValue ||
            into == R_NilValue)
            break;
    }
    SET_VECTOR_ELT(news, KIND, Rf_mkString(pool->socket < 0 ? "gone" : kind));
    SET_VECTOR_ELT(news, DONE, Rf_ScalarReal((double)pool->done));
    SET_VECTOR_ELT(news, FAILED, Rf_ScalarReal((double)pool->failed));
    UNPROTECT(1);
    return news;
}
