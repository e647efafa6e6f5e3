#ifndef RUNDIR_UPDATE_H
#define RUNDIR_UPDATE_H

/* Brings a run directory up to date on a farm: opens a round or joins one, runs what is missing and
 * writes the outputs. */

#include "rundir/request.h"

/* Notes and the summary go to the plan's observer. `why` starts as {0}, and is set if the run is
 * refused or broken. A job that leaves the rest to others is RUN_DONE, and has no summary. */
enum run_status rundir_update(rankfarm_farm *farm, struct run_request *request, struct notice *why);

#endif
