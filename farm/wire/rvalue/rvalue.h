#ifndef RVALUE_RVALUE_H
#define RVALUE_RVALUE_H

/* R objects to and from wire/value.h, for the interpreter and the R package. These functions can
 * raise an R error, so the buffer must be owned by something that outlives the call. */

#define R_NO_REMAP
#include <Rinternals.h>
#include <Rversion.h>

#include "wire/value.h"

#if R_VERSION < R_Version(4, 5, 0)
#define ANY_ATTRIB(object) (ATTRIB(object) != R_NilValue)
#endif

void rvalue_put(struct buffer *buffer, SEXP object);
SEXP rvalue_read(struct cursor *cursor);

/* From R's own format. */
SEXP rvalue_unserialize(struct bytes bytes);

#endif
