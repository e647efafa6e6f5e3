/* Looks into what a call sends to the workers, which may be lists of millions of items. */

#include <Rversion.h>

#include "package.h"

#if R_VERSION < R_Version(4, 5, 0)
#define R_ParentEnv ENCLOS
#endif

enum { CODE, CLASSES };

/* Makes `item` the head of a pairlist unless it is near the head already. R drops other repeats. */
static void remember(SEXP found, int slot, SEXP item)
{
    enum { NEAR = 16 };
    SEXP earlier = VECTOR_ELT(found, slot);
    for (int i = 0; i < NEAR && earlier != R_NilValue; i++, earlier = CDR(earlier))
        if (CAR(earlier) == item)
            return;
    SET_VECTOR_ELT(found, slot, Rf_cons(item, VECTOR_ELT(found, slot)));
}

static void look_into(SEXP object, SEXP found)
{
    const int type = TYPEOF(object);
    if (type == CLOSXP || type == ENVSXP || (type == LANGSXP && Rf_inherits(object, "formula")))
        remember(found, CODE, object);
    if (Rf_isObject(object)) {
        SEXP classes = Rf_getAttrib(object, R_ClassSymbol);
        for (R_xlen_t i = 0; i < Rf_xlength(classes); i++)
            remember(found, CLASSES, Rf_installTrChar(STRING_ELT(classes, i)));
    }
    if (type != VECSXP)
        return;
    R_CheckStack();
    for (R_xlen_t i = 0, count = XLENGTH(object); i < count; i++)
        look_into(VECTOR_ELT(object, i), found);
}

/* Pairlists of what is in an object and its nested lists: as `code`, the closures, formulas and
 * environments, and as symbols the `classes`. */
SEXP inspect_contents(SEXP object)
{
    SEXP found = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"code", "classes", ""}));
    look_into(object, found);
    UNPROTECT(1);
    return found;
}

static bool is_everywhere(SEXP environment)
{
    return environment == R_EmptyEnv || environment == R_BaseEnv || R_IsNamespaceEnv(environment);
}

SEXP inspect_is_local(SEXP environment)
{
    return Rf_ScalarLogical(environment != R_GlobalEnv && !is_everywhere(environment) &&
                            !R_IsPackageEnv(environment));
}

SEXP inspect_home(SEXP name, SEXP environment)
{
    SEXP symbol = Rf_installTrChar(STRING_ELT(name, 0));
    for (; !is_everywhere(environment); environment = R_ParentEnv(environment))
        if (R_existsVarInFrame(environment, symbol))
            return environment;
    return R_NilValue;
}

struct hashing {
    SEXP object;
    struct buffer bytes;
};

static SEXP hash_object(void *context)
{
    struct hashing *hashing = context;
    char text[HASH_TEXT_SIZE];
    rvalue_put(&hashing->bytes, hashing->object);
    return Rf_mkString(hash_text(hash_bytes(buffer_bytes(&hashing->bytes), 0), text));
}

static void end_hashing(void *context)
{
    buffer_free(&((struct hashing *)context)->bytes);
}

/* The same in every session for equal vectors and lists. */
SEXP inspect_hash(SEXP object)
{
    struct hashing hashing = {object, {0}};
    return R_ExecWithCleanup(hash_object, &hashing, end_hashing, &hashing);
}
