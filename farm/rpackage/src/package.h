#ifndef PACKAGE_H
#define PACKAGE_H

/* The package's routines for .Call, by file. Any R function may jump out, so all that C allocates
 * hangs from an external pointer with a finaliser. The R code checks the arguments. */

#include "wire/rvalue/rvalue.h"

/* pool.c */
SEXP pool_default_workers(SEXP threads, SEXP interactive);
SEXP pool_start(SEXP command, SEXP launched);
SEXP pool_await_ready(SEXP handle);
SEXP pool_is_own(SEXP handle);
SEXP pool_is_usable(SEXP handle);
SEXP pool_complaints(SEXP handle);
SEXP pool_stop(SEXP handle, SEXP seconds);

/* call.c */
SEXP call_claim(SEXP handle);
SEXP call_begin(SEXP handle, SEXP request, SEXP table, SEXP texts, SEXP setup);
SEXP call_add(SEXP handle, SEXP worker, SEXP task, SEXP field);
SEXP call_drop(SEXP handle, SEXP task);
SEXP call_interrupt(SEXP handle, SEXP task);
SEXP call_answer(SEXP handle, SEXP question, SEXP answer);
SEXP call_release(SEXP handle, SEXP seconds);

/* news.c */
SEXP news_decode(SEXP raw);
SEXP news_await(SEXP handle, SEXP into, SEXP seconds);

/* pack.c */
SEXP pack_object(SEXP handle, SEXP object, SEXP hook, SEXP held, SEXP least);
SEXP pack_keep(SEXP handle, SEXP ids);

/* keys.c */
SEXP keys_identities(SEXP columns, SEXP rows, SEXP rule);
SEXP keys_groups(SEXP columns);
SEXP keys_order(SEXP columns);

/* tasks.c */
SEXP tasks_send(SEXP handle, SEXP table);

/* collector.c */
SEXP collector_new(SEXP tasks);

/* run_reader.c and table.c */
SEXP run_open(SEXP folder);
SEXP run_new(SEXP tasks);
SEXP run_close(SEXP handle);
SEXP run_about(SEXP handle);
SEXP run_packages(SEXP handle);
SEXP run_labels(SEXP handle);
SEXP run_statuses(SEXP handle);
SEXP run_collect(SEXP handle, SEXP collector);
SEXP run_levels(SEXP handle);
SEXP run_table(SEXP handle, SEXP taken, SEXP stand_in, SEXP split, SEXP failure_rows);
SEXP run_fits_table(SEXP handle, SEXP object);
SEXP run_inputs(SEXP handle);

/* inspect.c */
SEXP inspect_contents(SEXP object);
SEXP inspect_is_local(SEXP environment);
SEXP inspect_home(SEXP name, SEXP environment);
SEXP inspect_weigh(SEXP object, SEXP frames, SEXP bytes);
SEXP inspect_environ(SEXP known);
SEXP inspect_hash(SEXP object);
SEXP inspect_settings(SEXP folder);

/* An element of a named list, or NULL. */
static inline SEXP member(SEXP list, const char *name)
{
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

/* It ends at a NUL, which R's strings cannot hold. */
static inline SEXP string_of(struct bytes text, cetype_t encoding)
{
    const char *start = text.size > 0 ? (const char *)text.data : "";
    return Rf_mkCharLenCE(start, (int)strnlen(start, text.size), encoding);
}

static inline _Noreturn void refuse(const char *why)
{
    Rf_errorcall(R_NilValue, "%s", why);
}

#endif
