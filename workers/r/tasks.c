#include "r/tasks.h"

#include "r/forecast.h"
#include "r/interrupts.h"
#include "r/mapped.h"
#include "r/mapping.h"
#include "r/turn.h"
#include "wire/rvalue/classes.h"
#include "wire/rvalue/names.h"

#include <R_ext/Rdynload.h>
#include <Rinterface.h>

/* In R's headers only together with a whole graphics engine. */
int Rf_NumDevices(void);

/* The members of a plan; serve.R describes them. */
enum { PLAN_CALL, PLAN_FRAME, PLAN_VARIABLES, PLAN_REP, PLAN_FORCED, PLAN_ISOLATED };

static struct guest *guest;
static struct buffer value;
static struct buffer first_warning;
static uint32_t warnings;
static bool disturbed;

/* L'Ecuyer-CMRG, with Inversion, since Box-Muller would carry state from task to task. */
static void seed_stream(void)
{
    enum { KINDS = 10407 };
    static const uint64_t moduli[] = {4294967087, 4294944443};
    static SEXP name;
    if (!name)
        name = Rf_install(".Random.seed");
    const struct hash stream = guest_stream(guest);
    const uint64_t words[] = {stream.low, stream.high, hash_mix(stream, 0, 0).low};
    SEXP seed = PROTECT(Rf_allocVector(INTSXP, 7));
    int *state = INTEGER(seed);
    state[0] = KINDS;
    for (size_t i = 0; i < 3; i++) { /* each from 1 to its modulus - 1 */
        state[1 + i] = (int)(uint32_t)(((words[i] & UINT32_MAX) * (moduli[0] - 1) >> 32) + 1);
        state[4 + i] = (int)(uint32_t)(((words[i] >> 32) * (moduli[1] - 1) >> 32) + 1);
    }
    Rf_defineVar(name, seed, R_GlobalEnv);
    UNPROTECT(1);
}

static void define(SEXP name, SEXP object, SEXP frame)
{
    Rf_defineVar(name, PROTECT(object), frame);
    UNPROTECT(1);
}

static void bind_all_fields(SEXP name, SEXP frame)
{
    R_xlen_t count = 0;
    struct value field;
    for (struct cursor fields = cursor_on(guest->task.fields); fields.left > 0; count++)
        value_read(&fields, &field);
    SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
    struct cursor fields = cursor_on(guest->task.fields);
    for (R_xlen_t i = 0; i < count; i++)
        SET_VECTOR_ELT(list, i, rvalue_read(&fields));
    Rf_defineVar(name, list, frame);
    UNPROTECT(1);
}

static void bind_fields(SEXP variables, SEXP frame)
{
    if (TYPEOF(variables) == SYMSXP) {
        bind_all_fields(variables, frame);
        return;
    }
    struct cursor fields = cursor_on(guest->task.fields);
    struct value unused;
    for (R_xlen_t i = 0, count = XLENGTH(variables); i < count; i++) {
        SEXP name = VECTOR_ELT(variables, i);
        if (name == R_NilValue)
            value_read(&fields, &unused);
        else
            define(name, rvalue_read(&fields), frame);
    }
}

static void finish(enum task_status status, struct bytes message)
{
    struct outcome outcome = {
        .status = status, .warnings = warnings, .message = message, .value = buffer_bytes(&value)};
    guest_finish(guest, &outcome);
    buffer_clear(&value);
    first_warning.size = warnings = 0;
}

/* Runs tasks until the next job, when it returns TRUE, or the end, which is NULL. An R error
 * leaves through the caller's handlers, which are so installed once and not once a task. */
static SEXP run_tasks(SEXP plan, SEXP restore, SEXP devices)
{
    SEXP call = VECTOR_ELT(plan, PLAN_CALL);
    SEXP frame = VECTOR_ELT(plan, PLAN_FRAME);
    SEXP variables = VECTOR_ELT(plan, PLAN_VARIABLES);
    SEXP rep = VECTOR_ELT(plan, PLAN_REP);
    const int forced = Rf_asInteger(VECTOR_ELT(plan, PLAN_FORCED));
    const bool isolated = Rf_asLogical(VECTOR_ELT(plan, PLAN_ISOLATED));
    const int device_count = Rf_asInteger(devices) + 1; /* R counts the null device */

    enum guest_event event;
    while ((event = guest_next(guest)) == GUEST_TASK) {
        bind_fields(variables, frame);
        if (rep != R_NilValue)
            define(rep, Rf_ScalarInteger((int)guest->task.rep), frame);
        if (isolated)
            seed_stream();
        rvalue_put(&value, PROTECT(R_forceAndCall(call, forced, frame)));
        UNPROTECT(1);
        if (isolated && (disturbed || Rf_NumDevices() > device_count)) {
            Rf_eval(restore, R_BaseEnv);
            disturbed = false;
        }
        finish(TASK_OK, buffer_bytes(&first_warning));
    }
    if (event == GUEST_END)
        return R_NilValue;
    seed_stream();
    return Rf_ScalarLogical(TRUE);
}

static const char *text_of(SEXP text)
{
    return Rf_translateCharUTF8(Rf_asChar(text));
}

static SEXP job_setup(void)
{
    struct cursor setup = cursor_on(buffer_bytes(&guest->setup));
    return rvalue_read(&setup);
}

static SEXP job_ready(void)
{
    first_warning.size = warnings = 0;
    guest_ready(guest);
    return R_NilValue;
}

static SEXP job_refuse(SEXP why)
{
    guest_refuse(guest, text_of(why));
    return R_NilValue;
}

static SEXP task_is_running(void)
{
    return Rf_ScalarLogical(guest->in_task);
}

static SEXP task_fail(SEXP message, SEXP log, SEXP details)
{
    value.size = 0;
    rvalue_put(&value, details);
    guest_log(guest, bytes_of(text_of(log)));
    finish(TASK_ERROR, bytes_of(text_of(message)));
    return R_NilValue;
}

/* Returns how many there have been in this task. */
static SEXP task_warn(SEXP message)
{
    if (warnings == 0)
        buffer_add_text(&first_warning, text_of(message));
    if (warnings < INT32_MAX)
        warnings++;
    return Rf_ScalarInteger((int)warnings);
}

static SEXP task_disturb(void)
{
    disturbed = true;
    return R_NilValue;
}

/* A task's warnings so far are saved too, since they belong to its outcome. */
static SEXP task_checkpoint(SEXP state)
{
    static struct buffer bytes;
    buffer_clear(&bytes);
    put_count(&bytes, warnings);
    put_counted(&bytes, buffer_bytes(&first_warning));
    rvalue_put(&bytes, state);
    guest_checkpoint(guest, buffer_bytes(&bytes));
    buffer_clear(&bytes);
    return R_NilValue;
}

static SEXP raw_of(struct bytes bytes)
{
    SEXP raw = Rf_allocVector(RAWSXP, (R_xlen_t)bytes.size);
    if (bytes.size > 0)
        memcpy(RAW(raw), bytes.data, bytes.size);
    return raw;
}

static struct bytes raw_bytes(SEXP raw)
{
    return (struct bytes){RAW(raw), (size_t)XLENGTH(raw)};
}

/* NULL if there is no checkpoint. It is copied, since reading it may load a package, and that may
 * ask another question. */
static SEXP task_restore(void)
{
    struct cursor saved = cursor_on(raw_bytes(PROTECT(raw_of(guest_restore(guest)))));
    SEXP state = R_NilValue;
    if (saved.left > 0) {
        warnings = (uint32_t)cursor_count(&saved);
        first_warning.size = 0;
        buffer_add_bytes(&first_warning, cursor_counted(&saved));
        state = rvalue_read(&saved);
    }
    UNPROTECT(1);
    return state;
}

static double progress_number(SEXP number, const char *name)
{
    if (!Rf_isNumeric(number) || XLENGTH(number) != 1)
        Rf_error("%s must be one number", name);
    return Rf_asReal(number);
}

static SEXP task_progress(SEXP done, SEXP total)
{
    guest_progress(guest, progress_number(done, "done"), progress_number(total, "total"));
    return R_NilValue;
}

/* The browser prompts only in an interactive R. */
static SEXP become_interactive(void)
{
    R_Interactive = TRUE;
    return R_NilValue;
}

static SEXP report_source(SEXP name, SEXP path)
{
    guest_report_source(guest, text_of(name), text_of(path));
    return R_NilValue;
}

/* Returns the answer of a pool's R session, or NULL if there is none or it is not awaited. */
static SEXP ask_session(SEXP question, SEXP waits)
{
    static struct buffer bytes;
    buffer_clear(&bytes);
    rvalue_put(&bytes, question);
    if (!Rf_asLogical(waits)) {
        guest_tell(guest, TOPIC_SESSION, buffer_bytes(&bytes));
        return R_NilValue;
    }
    struct cursor answer = cursor_on(guest_ask(guest, TOPIC_SESSION, buffer_bytes(&bytes)));
    return answer.left > 0 ? rvalue_read(&answer) : R_NilValue;
}

static SEXP ask_source(SEXP texts)
{
    return raw_of(guest_ask(guest, TOPIC_SOURCE, raw_bytes(texts)));
}

static SEXP report_inputs(SEXP texts)
{
    guest_tell(guest, TOPIC_INPUTS, raw_bytes(texts));
    return R_NilValue;
}

static SEXP report_remark(SEXP texts)
{
    guest_tell(guest, TOPIC_REMARK, raw_bytes(texts));
    return R_NilValue;
}

static SEXP are_active(SEXP names, SEXP environment)
{
    SEXP active = PROTECT(Rf_allocVector(LGLSXP, XLENGTH(names)));
    for (R_xlen_t i = 0; i < XLENGTH(names); i++)
        LOGICAL(active)[i] = R_BindingIsActive(Rf_installTrChar(STRING_ELT(names, i)), environment);
    UNPROTECT(1);
    return active;
}

/* clang-format off */
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))(name), arguments}
/* clang-format on */

void tasks_register(struct guest *the_guest)
{
    static const R_CallMethodDef routines[] = {
        ROUTINE(run_tasks, 3),
        ROUTINE(job_setup, 0),
        ROUTINE(job_ready, 0),
        ROUTINE(job_refuse, 1),
        ROUTINE(task_is_running, 0),
        ROUTINE(task_fail, 3),
        ROUTINE(task_warn, 1),
        ROUTINE(task_disturb, 0),
        ROUTINE(report_source, 2),
        ROUTINE(turn_await, 1),
        ROUTINE(turn_end, 1),
        ROUTINE(mapped_use, 1),
        ROUTINE(mapping_open, 3),
        ROUTINE(mapping_fetch, 2),
        ROUTINE(mapping_is_changed, 1),
        ROUTINE(find_name, 2),
        ROUTINE(nearest_name, 2),
        ROUTINE(become_interactive, 0),
        ROUTINE(forecast_series, 2),
        ROUTINE(forecast_result, 2),
        ROUTINE(ask_session, 2),
        ROUTINE(are_active, 2),
        ROUTINE(heed_interrupts, 1),
        ROUTINE(ask_source, 1),
        ROUTINE(report_inputs, 1),
        ROUTINE(report_remark, 1),
        ROUTINE(task_checkpoint, 1),
        ROUTINE(task_restore, 0),
        ROUTINE(task_progress, 2),
        ROUTINE(load_formal_packages, 1),
        {NULL, NULL, 0},
    };
    guest = the_guest;
    turn_start(guest);
    mapping_start(guest);
    mapped_start();
    R_registerRoutines(R_getEmbeddingDllInfo(), NULL, routines, NULL, NULL);
}
