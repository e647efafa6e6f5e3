#include "harvest.h"

enum { VALUES, FAILURES, WARNED, WARNING };

/* With NULL for the number of `tasks`, it keeps no values. */
SEXP harvest_new(SEXP tasks)
{
    SEXP harvest = PROTECT(
        Rf_mkNamed(VECSXP, (const char *[]){"values", "failures", "warned", "warning", ""}));
    if (tasks != R_NilValue)
        SET_VECTOR_ELT(harvest, VALUES, Rf_allocVector(VECSXP, (R_xlen_t)Rf_asReal(tasks)));
    double *warned = REAL(SET_VECTOR_ELT(harvest, WARNED, Rf_allocVector(REALSXP, 2)));
    warned[0] = 0;
    warned[1] = R_PosInf;
    UNPROTECT(1);
    return harvest;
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

static void add_failure(SEXP harvest, uint64_t task, const struct outcome *outcome)
{
    SEXP failure = PROTECT(Rf_mkNamed(
        VECSXP, (const char *[]){"task", "status", "message", "attempts", "details", ""}));
    SET_VECTOR_ELT(failure, 0, Rf_ScalarReal((double)task + 1));
    SET_VECTOR_ELT(failure, 1, Rf_mkString(task_status_name(outcome->status)));
    SET_VECTOR_ELT(failure, 2, message_of(outcome));
    SET_VECTOR_ELT(failure, 3, Rf_ScalarInteger((int)outcome->attempts));
    SET_VECTOR_ELT(failure, 4, value_of(outcome));
    SET_VECTOR_ELT(harvest, FAILURES, Rf_cons(failure, VECTOR_ELT(harvest, FAILURES)));
    UNPROTECT(1);
}

static void add_warning(SEXP harvest, uint64_t task, const struct outcome *outcome)
{
    double *warned = REAL(VECTOR_ELT(harvest, WARNED));
    warned[0]++;
    if ((double)task + 1 < warned[1]) {
        warned[1] = (double)task + 1;
        SET_VECTOR_ELT(harvest, WARNING, message_of(outcome));
    }
}

void harvest_add(SEXP harvest, uint64_t task, const struct outcome *outcome)
{
    if (outcome->status != TASK_OK) {
        add_failure(harvest, task, outcome);
        return;
    }
    if (outcome->warnings > 0)
        add_warning(harvest, task, outcome);
    SEXP values = VECTOR_ELT(harvest, VALUES);
    if (values != R_NilValue)
        SET_VECTOR_ELT(values, (R_xlen_t)task, value_of(outcome));
}
