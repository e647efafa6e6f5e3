#ifndef RUNDIR_OPENING_H
#define RUNDIR_OPENING_H

#include "rundir/visit.h"

/* With the claim: checks that the folder holds the same run, or none, and writes the files of a new
 * round. The visit's run is then open. A refusal changes nothing. */
bool opening_prepare(struct visit *visit, struct notice *why);

#endif
