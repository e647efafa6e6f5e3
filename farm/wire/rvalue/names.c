#include "wire/rvalue/names.h"

#include "base/names.h"

static const char **texts_of(SEXP texts)
{
    const char **items = (const char **)R_alloc((size_t)XLENGTH(texts) + 1, sizeof *items);
    for (R_xlen_t i = 0; i < XLENGTH(texts); i++)
        items[i] = Rf_translateCharUTF8(STRING_ELT(texts, i));
    return items;
}

SEXP find_name(SEXP wanted, SEXP names)
{
    return Rf_ScalarInteger(names_find(texts_of(names), (size_t)XLENGTH(names), *texts_of(wanted)) +
                            1);
}

SEXP nearest_name(SEXP wanted, SEXP names)
{
    const char *nearest = names_nearest(texts_of(names), (size_t)XLENGTH(names), *texts_of(wanted));
    return nearest ? Rf_ScalarString(Rf_mkCharCE(nearest, CE_UTF8)) : R_NilValue;
}
