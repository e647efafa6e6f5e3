#include "wire/rvalue/classes.h"

/* The packages follow the `head` of a pairlist. */
static void note_package(SEXP object, SEXP head)
{
    SEXP package = Rf_getAttrib(Rf_getAttrib(object, R_ClassSymbol), R_PackageSymbol);
    if (!Rf_isString(package) || XLENGTH(package) != 1)
        return;
    SEXP name = Rf_installTrChar(STRING_ELT(package, 0));
    for (SEXP known = CDR(head); known != R_NilValue; known = CDR(known))
        if (CAR(known) == name)
            return;
    if (name != Rf_install(".GlobalEnv"))
        SETCDR(head, Rf_cons(name, CDR(head)));
}

static void search(SEXP object, SEXP head)
{
    const int type = TYPEOF(object);
    if (Rf_isS4(object))
        note_package(object, head);
    /* These two can be among their own attributes. */
    if (type != ENVSXP && type != EXTPTRSXP && ANY_ATTRIB(object)) {
        SEXP quoted = PROTECT(Rf_lang2(R_QuoteSymbol, object));
        SEXP call = PROTECT(Rf_lang2(Rf_install("attributes"), quoted));
        SEXP attributes = PROTECT(Rf_eval(call, R_BaseEnv));
        R_CheckStack();
        for (R_xlen_t i = 0, count = Rf_xlength(attributes); i < count; i++)
            search(VECTOR_ELT(attributes, i), head);
        UNPROTECT(3);
    }
    if (type != VECSXP)
        return;
    R_CheckStack();
    for (R_xlen_t i = 0, count = XLENGTH(object); i < count; i++)
        search(VECTOR_ELT(object, i), head);
}

SEXP formal_packages(SEXP object)
{
    SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    search(object, head);
    UNPROTECT(1);
    return CDR(head);
}

SEXP load_formal_packages(SEXP object)
{
    for (SEXP left = PROTECT(formal_packages(object)); left != R_NilValue; left = CDR(left)) {
        SEXP name = PROTECT(Rf_ScalarString(PRINTNAME(CAR(left))));
        SEXP call = PROTECT(Rf_lang3(Rf_install("requireNamespace"), name, Rf_ScalarLogical(TRUE)));
        SET_TAG(CDDR(call), Rf_install("quietly"));
        Rf_eval(call, R_BaseEnv);
        UNPROTECT(2);
    }
    UNPROTECT(1);
    return R_NilValue;
}
