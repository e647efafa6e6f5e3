#ifndef R_TASKS_H
#define R_TASKS_H

/* The loop over tasks, and the other C routines that the interpreter's R code calls. */

#include "guest/guest.h"

void tasks_register(struct guest *guest);

#endif
