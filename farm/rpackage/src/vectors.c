#include "vectors.h"

#include <limits.h>

enum { DAY_SECONDS = 86400 };

static bool is_moment(enum cell_type type)
{
    return type == CELL_DATE || type == CELL_TIME;
}

void kind_admit(struct kind *kind, const struct cell *cell)
{
    enum cell_type type = cell->type;
    if (type == CELL_DURATION && kind->unit == 0)
        kind->unit = cell->unit;
    if (cell->missing || type == CELL_NULL) {
        if (!kind->settled && type > kind->type)
            kind->type = type;
        return;
    }
    if (type == CELL_INTEGER && (cell->integer > INT_MAX || cell->integer < -INT_MAX))
        type = CELL_DOUBLE;
    if (!kind->settled || type == kind->type)
        kind->type = type;
    else if ((type <= CELL_COMPLEX && kind->type <= CELL_COMPLEX) ||
             (is_moment(type) && is_moment(kind->type)))
        kind->type = type > kind->type ? type : kind->type;
    else
        kind->type = CELL_TEXT;
    kind->settled = true;
}

static void set_text_attribute(SEXP vector, const char *name, const char *text)
{
    SEXP symbol = Rf_install(name);
    Rf_setAttrib(vector, symbol, PROTECT(Rf_mkString(text)));
    UNPROTECT(1);
}

static const char *unit_name(double seconds)
{
    return seconds >= 7 * DAY_SECONDS ? "weeks"
           : seconds >= DAY_SECONDS   ? "days"
           : seconds >= 3600          ? "hours"
           : seconds >= 60            ? "mins"
                                      : "secs";
}

SEXP vector_new(const struct kind *kind, R_xlen_t length)
{
    static const SEXPTYPE types[] = {
        [CELL_NULL] = LGLSXP,    [CELL_LOGICAL] = LGLSXP,  [CELL_INTEGER] = INTSXP,
        [CELL_DOUBLE] = REALSXP, [CELL_COMPLEX] = CPLXSXP, [CELL_TEXT] = STRSXP,
        [CELL_DATE] = REALSXP,   [CELL_TIME] = REALSXP,    [CELL_DURATION] = REALSXP};
    /* Lengthening fills with NA. */
    SEXP vector = PROTECT(Rf_xlengthgets(PROTECT(Rf_allocVector(types[kind->type], 0)), length));
    if (kind->type == CELL_DATE) {
        set_text_attribute(vector, "class", "Date");
    } else if (kind->type == CELL_TIME) {
        SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
        SET_STRING_ELT(classes, 0, Rf_mkChar("POSIXct"));
        SET_STRING_ELT(classes, 1, Rf_mkChar("POSIXt"));
        Rf_setAttrib(vector, R_ClassSymbol, classes);
        set_text_attribute(vector, "tzone", "UTC");
        UNPROTECT(1);
    } else if (kind->type == CELL_DURATION) {
        set_text_attribute(vector, "class", "difftime");
        set_text_attribute(vector, "units", unit_name(kind->unit));
    }
    UNPROTECT(2);
    return vector;
}

static SEXP spell(const struct cell *cell, struct buffer *spelling)
{
    static const cetype_t encodings[] = {
        [TEXT_UTF8] = CE_UTF8, [TEXT_NATIVE] = CE_NATIVE, [TEXT_BYTES] = CE_BYTES};
    if (cell->type == CELL_TEXT)
        return string_of(cell->text, encodings[cell->kind]);
    spelling->size = 0;
    cell_spell(spelling, cell);
    return string_of(buffer_bytes(spelling), CE_UTF8);
}

void vector_set(SEXP vector, const struct kind *kind, R_xlen_t index, const struct cell *cell,
                struct buffer *spelling)
{
    if (cell->missing || cell->type == CELL_NULL)
        return;
    if (kind->type == CELL_LOGICAL) {
        LOGICAL(vector)[index] = (int)cell->integer;
    } else if (kind->type == CELL_INTEGER) {
        INTEGER(vector)[index] = (int)cell->integer;
    } else if (kind->type == CELL_TEXT) {
        SET_STRING_ELT(vector, index, spell(cell, spelling));
    } else if (kind->type == CELL_COMPLEX) {
        const bool both = cell->type == CELL_COMPLEX;
        COMPLEX(vector)[index].r = both ? cell->number : cell_number(cell);
        COMPLEX(vector)[index].i = both ? cell->imaginary : 0;
    } else if (kind->type == CELL_DURATION && cell->unit != kind->unit) {
        REAL(vector)[index] = cell->number * cell->unit / kind->unit;
    } else {
        const bool widened = kind->type == CELL_TIME && cell->type == CELL_DATE;
        REAL(vector)[index] = cell_number(cell) * (widened ? DAY_SECONDS : 1);
    }
}
