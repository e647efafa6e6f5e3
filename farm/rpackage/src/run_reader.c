#include "run_reader.h"

#include <stdlib.h>

#include "collector.h"
#include "rundir/files.h"

enum { BETWEEN_CHECKS = 1 << 12, LARGE = 1 << 16 };

static void finalise(SEXP handle)
{
    struct run_reader *reader = R_ExternalPtrAddr(handle);
    if (!reader)
        return;
    rundir_close(&reader->run);
    grid_free(&reader->grid);
    columns_free(&reader->columns);
    buffer_free(&reader->bytes);
    buffer_free(&reader->kinds);
    buffer_free(&reader->outcomes);
    free(reader->places);
    free(reader);
    R_ClearExternalPtr(handle);
}

static SEXP new_handle(void)
{
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, finalise, FALSE);
    struct run_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        refuse("out of memory");
    R_SetExternalPtrAddr(handle, reader);
    UNPROTECT(1);
    return handle;
}

SEXP run_open(SEXP folder)
{
    SEXP handle = PROTECT(new_handle());
    struct run_reader *reader = run_reader_of(handle);
    char *path = reader->folder.text;
    snprintf(path, sizeof reader->folder.text, "%s", Rf_translateChar(Rf_asChar(folder)));
    struct error error;
    if (!rundir_open(&reader->run, path, &error))
        refuse(error.text);
    reader->tasks = reader->run.ledger->tasks;
    UNPROTECT(1);
    return handle;
}

/* A run without a directory. It has neither labels nor inputs, which its caller knows. */
SEXP run_new(SEXP tasks)
{
    SEXP handle = PROTECT(new_handle());
    struct run_reader *reader = run_reader_of(handle);
    reader->tasks = (uint64_t)Rf_asReal(tasks);
    if (!(reader->places = calloc(reader->tasks + 1, sizeof *reader->places)))
        refuse("not enough memory for the results");
    UNPROTECT(1);
    return handle;
}

SEXP run_close(SEXP handle)
{
    finalise(handle);
    return R_NilValue;
}

struct run_reader *run_reader_of(SEXP handle)
{
    struct run_reader *reader = R_ExternalPtrAddr(handle);
    if (!reader)
        refuse("the run is closed");
    return reader;
}

void run_reader_keep(struct run_reader *reader, uint64_t task, struct bytes outcome)
{
    reader->places[task] = reader->outcomes.size + 1;
    put_counted(&reader->outcomes, outcome);
    if (reader->outcomes.failed)
        refuse("not enough memory for the results");
}

static bool is_pending(const struct run_reader *reader, uint64_t task)
{
    return reader->places ? reader->places[task] == 0
                          : ledger_status(reader->run.ledger, task) == TASK_PENDING;
}

static struct entry kept_entry(const struct run_reader *reader, uint64_t task)
{
    struct cursor outcomes = cursor_on(buffer_bytes(&reader->outcomes));
    cursor_take(&outcomes, reader->places[task] - 1);
    struct cursor outcome = cursor_on(cursor_counted(&outcomes));
    struct entry entry = {0};
    outcome_read(&outcome, &entry.outcome);
    return entry;
}

bool run_reader_entry(struct run_reader *reader, uint64_t task, struct entry *entry)
{
    struct error error;
    if (is_pending(reader, task))
        return false;
    if (reader->places)
        *entry = kept_entry(reader, task);
    else if (!ledger_entry(reader->run.ledger, task, entry, &error))
        refuse(error.text);
    if (task % BETWEEN_CHECKS == 0 || entry->outcome.value.size > LARGE)
        R_CheckUserInterrupt();
    return true;
}

struct row run_reader_row(struct run_reader *reader, uint64_t index)
{
    struct error error;
    struct row row;
    if (!tasklist_row(reader->run.ledger->list, index, &row, &error))
        refuse(error.text);
    if (index % BETWEEN_CHECKS == 0)
        R_CheckUserInterrupt();
    return row;
}

static void describe_folder(const struct rundir *run, SEXP about)
{
    if (manifest_reps(run->manifest) > 0)
        SET_VECTOR_ELT(about, 2, Rf_ScalarReal((double)run->ledger->reps));
    SET_VECTOR_ELT(about, 3, Rf_ScalarLogical(tasklist_layout(run->ledger->list)->label_count > 0));
    SET_VECTOR_ELT(about, 4,
                   Rf_ScalarLogical(strcmp(member_text(run->manifest, "kind"), "r") == 0));
    struct error damage;
    if (rundir_damage(run, &damage))
        SET_VECTOR_ELT(about, 5, Rf_mkString(damage.text));
}

SEXP run_about(SEXP handle)
{
    const struct run_reader *reader = run_reader_of(handle);
    SEXP about = PROTECT(Rf_mkNamed(
        VECSXP, (const char *[]){"tasks", "pending", "reps", "labelled", "from_r", "damage", ""}));
    uint64_t pending = 0;
    for (uint64_t task = 0; task < reader->tasks; task++)
        pending += is_pending(reader, task);
    SET_VECTOR_ELT(about, 0, Rf_ScalarReal((double)reader->tasks));
    SET_VECTOR_ELT(about, 1, Rf_ScalarReal((double)pending));
    if (!reader->places)
        describe_folder(&reader->run, about);
    UNPROTECT(1);
    return about;
}

/* Those that the workers of a run directory have loaded. */
SEXP run_packages(SEXP handle)
{
    const json_t *inputs = json_object_get(run_reader_of(handle)->run.manifest, "inputs");
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)json_array_size(inputs)));
    R_xlen_t count = 0;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *name = member_text(json_array_get(inputs, i), "package");
        if (*name)
            SET_STRING_ELT(names, count++, Rf_mkCharCE(name, CE_UTF8));
    }
    names = Rf_xlengthgets(names, count);
    UNPROTECT(1);
    return names;
}

/* For each row, its task's name. */
SEXP run_labels(SEXP handle)
{
    struct run_reader *reader = run_reader_of(handle);
    const struct tasklist *list = reader->run.ledger->list;
    SEXP labels = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)tasklist_rows(list)));
    for (uint64_t i = 0; i < tasklist_rows(list); i++) {
        const struct row row = run_reader_row(reader, i);
        reader->bytes.size = 0;
        tasklist_label(list, i, &row, &reader->bytes);
        SET_STRING_ELT(labels, (R_xlen_t)i, string_of(buffer_bytes(&reader->bytes), CE_UTF8));
    }
    UNPROTECT(1);
    return labels;
}

/* The columns of status.csv from `status` on. */
SEXP run_statuses(SEXP handle)
{
    enum { STATUS, ATTEMPTS, SECONDS, RANK, HOST, WARNINGS, MESSAGE, COLUMNS };
    static const SEXPTYPE types[] = {STRSXP, INTSXP, REALSXP, INTSXP, STRSXP, INTSXP, STRSXP};
    struct run_reader *reader = run_reader_of(handle);
    const struct ledger *ledger = reader->run.ledger;
    SEXP table =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"status", "attempts", "seconds", "rank", "host",
                                                    "warnings", "message", ""}));
    SEXP columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = SET_VECTOR_ELT(table, i, Rf_allocVector(types[i], (R_xlen_t)reader->tasks));
    for (R_xlen_t task = 0; task < (R_xlen_t)reader->tasks; task++) {
        struct entry entry = {0};
        const struct outcome *outcome = &entry.outcome;
        const bool ran = run_reader_entry(reader, (uint64_t)task, &entry);
        SET_STRING_ELT(columns[STATUS], task, Rf_mkChar(task_status_name(outcome->status)));
        INTEGER(columns[ATTEMPTS])[task] = (int)outcome->attempts;
        REAL(columns[SECONDS])[task] = ran ? (double)outcome->nanoseconds * 1e-9 : NA_REAL;
        INTEGER(columns[RANK])[task] = ran && ledger ? (int)entry.rank : NA_INTEGER;
        SET_STRING_ELT(columns[HOST], task,
                       ran && ledger ? Rf_mkChar(ledger_host(ledger, entry.host)) : NA_STRING);
        INTEGER(columns[WARNINGS])[task] = (int)outcome->warnings;
        SET_STRING_ELT(columns[MESSAGE], task,
                       outcome->message.size > 0 ? string_of(outcome->message, CE_UTF8)
                                                 : NA_STRING);
    }
    UNPROTECT(1);
    return table;
}

SEXP run_collect(SEXP handle, SEXP collector)
{
    struct run_reader *reader = run_reader_of(handle);
    for (uint64_t task = 0; task < reader->tasks; task++) {
        struct entry entry;
        if (run_reader_entry(reader, task, &entry))
            collector_add(collector, task, &entry.outcome);
    }
    return R_NilValue;
}

/* The `levels` of a set-up that the package wrote, without unpacking the function and its data. */
SEXP run_levels(SEXP handle)
{
    struct run_reader *reader = run_reader_of(handle);
    struct error error;
    reader->bytes.size = 0;
    if (!file_read(path_join(reader->folder.text, FILE_SETUP).text, &reader->bytes, &error))
        refuse(error.text);
    struct cursor cursor = cursor_on(buffer_bytes(&reader->bytes));
    struct value setup;
    struct value levels;
    if (!value_read(&cursor, &setup) || !value_element(&setup, "levels", &levels))
        return R_NilValue;
    cursor = cursor_on(levels.whole);
    return rvalue_read(&cursor);
}
