#ifndef R_INTERRUPTS_H
#define R_INTERRUPTS_H

/* SIGINT ends an interpreter, until this routine is first called. From then on it interrupts R
 * while `heeded` is TRUE, and is ignored otherwise. */

#include "wire/rvalue/rvalue.h"

SEXP heed_interrupts(SEXP heeded);

#endif
