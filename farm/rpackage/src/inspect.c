/* Looks into what a call sends to the workers, which may be lists of millions of items. */

#include <Rversion.h>
#include <unistd.h>

#include "package.h"
#include "rundir/manifest.h"
#include "wire/rvalue/classes.h"

#if R_VERSION < R_Version(4, 5, 0)
#define R_ParentEnv ENCLOS
#endif

enum { CODE, CLASSES, PACKAGES, UNSENDABLE };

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

/* What an object with a class is, if that means something only in this process. */
static const char *unsendable_kind(SEXP object)
{
    static const char *const kinds[][2] = {{"connection", "a connection"},
                                           {"DBIConnection", "a connection"},
                                           {"NativeSymbol", "a compiled function"},
                                           {"C++Function", "a compiled function"},
                                           {"C++Object", "a compiled class's object"}};
    if (Rf_inherits(object, "terminal")) /* every R has stdout() and stderr() */
        return NULL;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (Rf_inherits(object, kinds[i][0]))
            return kinds[i][1];
    return NULL;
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
        const char *kind = unsendable_kind(object);
        if (kind)
            SET_VECTOR_ELT(found, UNSENDABLE, Rf_mkString(kind));
    }
    if (type != VECSXP)
        return;
    R_CheckStack();
    for (R_xlen_t i = 0, count = XLENGTH(object); i < count; i++)
        look_into(VECTOR_ELT(object, i), found);
}

/* Pairlists of what is in an object and its nested lists: as `code`, the closures, formulas and
 * environments, and as symbols the `classes` and the `packages` that define the formal ones.
 * `unsendable` words anything that cannot be sent. */
SEXP inspect_contents(SEXP object)
{
    SEXP found = PROTECT(
        Rf_mkNamed(VECSXP, (const char *[]){"code", "classes", "packages", "unsendable", ""}));
    look_into(object, found);
    SET_VECTOR_ELT(found, PACKAGES, formal_packages(object));
    UNPROTECT(1);
    return found;
}

struct weighing {
    SEXP frames;
    SEXP object; /* until it has been entered */
    double room;
};

/* The stream gives its hook an R object and nothing else. */
static struct weighing weighing;

static void weigh_bytes(R_outpstream_t stream, void *data, int size)
{
    (void)stream, (void)data;
    if ((weighing.room -= size) < 0)
        refuse("it is heavy");
}

static void weigh_byte(R_outpstream_t stream, int byte)
{
    weigh_bytes(stream, &byte, 1);
}

/* A name in place of a reference keeps the stream out of it. */
static SEXP weigh_reference(SEXP reference, SEXP name)
{
    if (TYPEOF(reference) == EXTPTRSXP &&
        (R_ExternalPtrTag(reference) == Rf_install("connection") ||
         Rf_inherits(reference, "NativeSymbol")))
        refuse("it cannot be sent");
    if (reference == weighing.object) {
        weighing.object = NULL;
        return R_NilValue;
    }
    for (R_xlen_t i = 0; i < Rf_xlength(weighing.frames); i++)
        if (VECTOR_ELT(weighing.frames, i) == reference)
            return name;
    return Rf_inherits(reference, "srcfile") ? name : R_NilValue;
}

/* Raises an error, which alone can end a serialisation early, unless the object is sendable and
 * takes at most `bytes`, not counting other `frames`. It evaluates no promise. */
SEXP inspect_weigh(SEXP object, SEXP frames, SEXP bytes)
{
    weighing = (struct weighing){frames, object, Rf_asReal(bytes)};
    struct R_outpstream_st stream;
    R_InitOutPStream(&stream, NULL, R_pstream_binary_format, 3, weigh_byte, weigh_bytes,
                     weigh_reference, PROTECT(Rf_mkString("")));
    R_Serialize(object, &stream);
    UNPROTECT(1);
    return Rf_ScalarLogical(TRUE);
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

/* As NAME=VALUE. Sys.getenv() splits and sorts them, which takes longer than a small call does.
 * Returns `known`, which is an earlier answer or NULL, if that still holds. */
SEXP inspect_environ(SEXP known)
{
    R_xlen_t count = 0;
    while (environ[count])
        count++;
    bool same = known != R_NilValue && XLENGTH(known) == count;
    for (R_xlen_t i = 0; same && i < count; i++)
        same = strcmp(environ[i], CHAR(STRING_ELT(known, i))) == 0;
    if (same)
        return known;
    SEXP entries = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++)
        SET_STRING_ELT(entries, i, Rf_mkChar(environ[i]));
    UNPROTECT(1);
    return entries;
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

/* The names of the settings that a run directory has recorded; NULL if it is none yet. */
SEXP inspect_settings(SEXP folder)
{
    struct error error;
    json_t *manifest = manifest_read(Rf_translateChar(Rf_asChar(folder)), &error);
    if (!manifest)
        return R_NilValue;
    json_t *settings = json_object_get(manifest, "settings");
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)json_object_size(settings)));
    R_xlen_t count = 0;
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at))
        SET_STRING_ELT(names, count++, Rf_mkCharCE(json_object_iter_key(at), CE_UTF8));
    json_decref(manifest);
    UNPROTECT(1);
    return names;
}
