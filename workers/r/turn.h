#ifndef R_TURN_H
#define R_TURN_H

/* The interpreter's side of engine/turns.h, for first.R and parcel.R. */

#include "guest/guest.h"
#include "wire/rvalue/rvalue.h"

void turn_start(struct guest *guest);

/* Waits while another interpreter has the turn for these texts. TRUE if it is now this one's, which
 * must then call turn_end; FALSE if another has succeeded, or there is no master to ask. */
SEXP turn_await(SEXP key);
SEXP turn_end(SEXP succeeded);

#endif
