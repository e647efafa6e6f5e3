/* A vector's first datum is an external pointer to its items, which keeps the mapping alive. The
 * second is its length. With no methods for them, R copies and serialises it as a plain vector.
 * Packages call the methods from their own threads too, so these keep no state. */

#include "r/mapped.h"

#include <R_ext/Rdynload.h>

#include "r/mapping.h"
#include "wire/rvalue/parcel.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t classes[PARCEL_CLASSES];
static SEXP mapping_in_use;

static R_xlen_t length_of(SEXP vector)
{
    return (R_xlen_t)REAL(R_altrep_data2(vector))[0];
}

static const void *items_of(SEXP vector)
{
    return R_ExternalPtrAddr(R_altrep_data1(vector));
}

static void *writable_items_of(SEXP vector, Rboolean writable)
{
    (void)writable;
    return R_ExternalPtrAddr(R_altrep_data1(vector));
}

static int integer_at(SEXP vector, R_xlen_t index)
{
    return ((const int *)items_of(vector))[index];
}

static double double_at(SEXP vector, R_xlen_t index)
{
    return ((const double *)items_of(vector))[index];
}

static SEXP make_vector(SEXP r_class, SEXP state)
{
    size_t number = 0;
    while (R_SEXP(classes[number]) != r_class)
        number++;
    if (!mapping_in_use || XLENGTH(state) != 2)
        Rf_error("a stored value is damaged");
    const struct mapping *mapping = R_ExternalPtrAddr(mapping_in_use);
    const double offset = REAL(state)[0];
    const double length = REAL(state)[1];
    const double end = offset + length * (double)parcel_classes[number].item_size;
    if (!(offset >= 0 && length >= 0 && end <= (double)mapping->size))
        Rf_error("a stored value is damaged");
    SEXP items =
        PROTECT(R_MakeExternalPtr(mapping->start + (size_t)offset, R_NilValue, mapping_in_use));
    SEXP vector = R_new_altrep(classes[number], items, PROTECT(Rf_ScalarReal(length)));
    UNPROTECT(2);
    return vector;
}

void mapped_start(void)
{
    static R_altrep_class_t (*const makers[])(const char *, const char *, DllInfo *) = {
        [PARCEL_LOGICAL] = R_make_altlogical_class, [PARCEL_INTEGER] = R_make_altinteger_class,
        [PARCEL_DOUBLE] = R_make_altreal_class,     [PARCEL_COMPLEX] = R_make_altcomplex_class,
        [PARCEL_RAW] = R_make_altraw_class,
    };
    for (size_t i = 0; i < PARCEL_CLASSES; i++) {
        classes[i] = makers[i](parcel_classes[i].name, PARCEL_PACKAGE, R_getEmbeddingDllInfo());
        R_set_altrep_Unserialize_method(classes[i], make_vector);
        R_set_altrep_Length_method(classes[i], length_of);
        R_set_altvec_Dataptr_method(classes[i], writable_items_of);
        R_set_altvec_Dataptr_or_null_method(classes[i], items_of);
    }
    R_set_altlogical_Elt_method(classes[PARCEL_LOGICAL], integer_at);
    R_set_altinteger_Elt_method(classes[PARCEL_INTEGER], integer_at);
    R_set_altreal_Elt_method(classes[PARCEL_DOUBLE], double_at);
}

SEXP mapped_use(SEXP mapping)
{
    mapping_in_use = mapping == R_NilValue ? NULL : mapping;
    return R_NilValue;
}
