#include "collector.h"

#include <math.h>

enum { VALUES, FAILURES, WARNED, WARNING, LARGE };

/* Of values of at least LARGE_SIZE: how many, their bytes, and the bytes that R has room for. */
enum { COUNT, BYTES, ROOM, LARGE_MEMBERS };
enum { LARGE_SIZE = 16 << 10, FIRST_ROOM = 8 << 20, GROWTH = 64 };

/* With NULL for the number of `tasks`, it keeps no values. */
SEXP collector_new(SEXP tasks)
{
    SEXP collector = PROTECT(Rf_mkNamed(
        VECSXP, (const char *[]){"values", "failures", "warned", "warning", "large", ""}));
    if (tasks != R_NilValue)
        SET_VECTOR_ELT(collector, VALUES, Rf_allocVector(VECSXP, (R_xlen_t)Rf_asReal(tasks)));
    double *warned = REAL(SET_VECTOR_ELT(collector, WARNED, Rf_allocVector(REALSXP, 2)));
    warned[0] = 0;
    warned[1] = R_PosInf;
    double *large = REAL(SET_VECTOR_ELT(collector, LARGE, Rf_allocVector(REALSXP, LARGE_MEMBERS)));
    large[COUNT] = large[BYTES] = 0;
    large[ROOM] = FIRST_ROOM;
    UNPROTECT(1);
    return collector;
}

static SEXP value_of(const struct outcome *outcome)
{
    struct cursor value = cursor_on(outcome->value);
    return value.left > 0 ? rvalue_read(&value) : R_NilValue;
}

static SEXP message_of(const struct outcome *outcome)
{
    return Rf_ScalarString(string_of(outcome->message, CE_UTF8));
}

static void add_failure(SEXP collector, uint64_t task, const struct outcome *outcome)
{
    SEXP failure = PROTECT(Rf_mkNamed(
        VECSXP, (const char *[]){"task", "status", "message", "attempts", "details", ""}));
    SET_VECTOR_ELT(failure, 0, Rf_ScalarReal((double)task + 1));
    SET_VECTOR_ELT(failure, 1, Rf_mkString(task_status_name(outcome->status)));
    SET_VECTOR_ELT(failure, 2, message_of(outcome));
    SET_VECTOR_ELT(failure, 3, Rf_ScalarInteger((int)outcome->attempts));
    SET_VECTOR_ELT(failure, 4, value_of(outcome));
    SET_VECTOR_ELT(collector, FAILURES, Rf_cons(failure, VECTOR_ELT(collector, FAILURES)));
    UNPROTECT(1);
}

static void add_warning(SEXP collector, uint64_t task, const struct outcome *outcome)
{
    double *warned = REAL(VECTOR_ELT(collector, WARNED));
    warned[0]++;
    if ((double)task + 1 < warned[1]) {
        warned[1] = (double)task + 1;
        SET_VECTOR_ELT(collector, WARNING, message_of(outcome));
    }
}

static SEXP allocate(void *size)
{
    return Rf_allocVector(RAWSXP, *(const R_xlen_t *)size);
}

/* R grows its heap by a fifth at a time, each after a full collection. One vector of the size that
 * is still to come, never touched and dropped at once, makes it grow in one step. The next
 * collection takes a fifth back, hence the margin. */
static void make_room(SEXP collector, size_t size)
{
    double *large = REAL(VECTOR_ELT(collector, LARGE));
    large[COUNT]++;
    large[BYTES] += (double)size;
    if (large[BYTES] < large[ROOM] || large[COUNT] < 4)
        return;
    const double left = (double)XLENGTH(VECTOR_ELT(collector, VALUES)) - large[COUNT];
    R_xlen_t room = (R_xlen_t)(1.3 * large[BYTES] * fmin(left / large[COUNT], GROWTH));
    large[ROOM] = large[BYTES] + (double)room;
    R_tryCatchError(allocate, &room, NULL, NULL);
}

void collector_add(SEXP collector, uint64_t task, const struct outcome *outcome)
{
    if (outcome->status != TASK_OK) {
        add_failure(collector, task, outcome);
        return;
    }
    if (outcome->warnings > 0)
        add_warning(collector, task, outcome);
    SEXP values = VECTOR_ELT(collector, VALUES);
    if (values == R_NilValue)
        return;
    if (outcome->value.size >= LARGE_SIZE)
        make_room(collector, outcome->value.size);
    SET_VECTOR_ELT(values, (R_xlen_t)task, value_of(outcome));
}
