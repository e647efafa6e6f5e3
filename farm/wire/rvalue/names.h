#ifndef RVALUE_NAMES_H
#define RVALUE_NAMES_H

/* base/names.h as routines for .Call, in the interpreter and in the R package. */

#include "wire/rvalue/rvalue.h"

/* From 1; 0 if there is none, and -1 if there are several. */
SEXP find_name(SEXP wanted, SEXP names);

/* One string, or NULL. */
SEXP nearest_name(SEXP wanted, SEXP names);

#endif
