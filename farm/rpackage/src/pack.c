/* Makes parcels (wire/rvalue/parcel.h), and hands their segments to the pool's rank 0. */

#include <unistd.h>

#include "base/segment.h"
#include "pool.h"
#include "wire/rvalue/parcel.h"

struct packing {
    struct pool *pool;
    SEXP object;
    SEXP held;
    double least;
    struct parcel parcel;
    char id[HASH_TEXT_SIZE];
};

static bool is_held(const struct packing *packing)
{
    for (R_xlen_t i = 0; i < Rf_xlength(packing->held); i++)
        if (strcmp(CHAR(STRING_ELT(packing->held, i)), packing->id) == 0)
            return true;
    return false;
}

/* False if this host cannot make the segment. If the pool has gone, the call finds that out. */
static bool hand_over(struct packing *packing)
{
    struct parcel *parcel = &packing->parcel;
    if ((parcel->fd = segment_create(packing->id, parcel->size)) < 0)
        return false;
    parcel_write(parcel, packing->object);
    if (parcel->unwritten || !segment_seal(parcel->fd))
        return false;
    buffer_add_text(pool_say(packing->pool, POOL_SEGMENT, 0), packing->id);
    pool_said(packing->pool);
    pool_flush(packing->pool);
    segment_send(packing->pool->socket, parcel->fd);
    return true;
}

/* The first pass only reads the large vectors, and is the last if the pool has them already. */
static SEXP pack(void *context)
{
    struct packing *packing = context;
    struct parcel *parcel = &packing->parcel;
    parcel_write(parcel, packing->object);
    hash_text(parcel->id, packing->id);
    if (parcel->size > 0 &&
        ((double)parcel->size < packing->least || !(is_held(packing) || hand_over(packing)))) {
        parcel->splits = false;
        parcel_write(parcel, packing->object);
    }
    SEXP result =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"bytes", "id", "size", "has_references", ""}));
    SEXP bytes = SET_VECTOR_ELT(result, 0, Rf_allocVector(RAWSXP, (R_xlen_t)parcel->bytes.size));
    memcpy(RAW(bytes), parcel->bytes.data, parcel->bytes.size);
    SET_VECTOR_ELT(result, 1, parcel->size > 0 ? Rf_mkString(packing->id) : R_NilValue);
    SET_VECTOR_ELT(result, 2, Rf_ScalarReal((double)parcel->size));
    SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(parcel->has_references));
    UNPROTECT(1);
    return result;
}

static void end_packing(void *context)
{
    struct parcel *parcel = &((struct packing *)context)->parcel;
    buffer_free(&parcel->bytes);
    if (parcel->fd >= 0)
        close(parcel->fd);
}

/* Returns the parcel's `bytes`, its segment's `id` and `size`, and whether it `has_references`. It
 * gets a segment if its large vectors have at `least` so many bytes. `held` are the ids of the
 * segments that rank 0 has. */
SEXP pack_object(SEXP handle, SEXP object, SEXP hook, SEXP held, SEXP least)
{
    struct packing packing = {pool_of(handle), object, held, Rf_asReal(least),
                              .parcel = {.hook = hook, .splits = true, .fd = -1}};
    return R_ExecWithCleanup(pack, &packing, end_packing, &packing);
}

/* Has rank 0 let go of all other segments. */
SEXP pack_keep(SEXP handle, SEXP ids)
{
    struct pool *pool = pool_of(handle);
    struct buffer *body = pool_say(pool, POOL_KEEP, 0);
    for (R_xlen_t i = 0; i < Rf_xlength(ids); i++)
        buffer_add_text(body, CHAR(STRING_ELT(ids, i)));
    pool_said(pool);
    pool_flush(pool);
    return R_NilValue;
}
