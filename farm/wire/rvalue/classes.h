#ifndef RVALUE_CLASSES_H
#define RVALUE_CLASSES_H

/* The packages that define the classes of S4 objects. R loads such a package by itself, but too
 * late for the first call of a primitive: length() or `*` then fails, or silently uses no method.
 * Lists, slots and other attributes are searched, and environments are not. */

#include "wire/rvalue/rvalue.h"

/* A pairlist of symbols. */
SEXP formal_packages(SEXP object);

/* Those that are installed. Returns NULL. */
SEXP load_formal_packages(SEXP object);

#endif
