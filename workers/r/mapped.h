#ifndef R_MAPPED_H
#define R_MAPPED_H

/* The large vectors of a parcel (wire/rvalue/parcel.h), which point into a private mapping of
 * its segment. The host's interpreters share each page until one writes to it. */

#include "wire/rvalue/rvalue.h"

/* Registers the ALTREP classes. */
void mapped_start(void);

/* Names the mapping (mapping.h) for the vectors that are unserialised from now on, or NULL. The
 * caller keeps it from being collected. */
SEXP mapped_use(SEXP mapping);

#endif
