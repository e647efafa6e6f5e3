#ifndef RUNDIR_FOLDER_H
#define RUNDIR_FOLDER_H

/* The run directory as a place: made, claimed, emptied. Only rankfarm's own files are touched. */

#include "rundir/claim.h"
#include "rundir/job.h"

/* Set the first two members, and leave the rest 0. */
struct folder {
    const char *path;
    const struct job_kind *const *kinds; /* as in struct run_request */
    bool made;                           /* by this run */
    struct claim *claim;
};

/* Makes the folder, or checks that it is empty or a run directory, and claims it. */
bool folder_claim(struct folder *folder, void (*waiting)(const struct notice *why),
                  struct notice *why);

bool folder_has_manifest(const struct folder *folder);

/* Removes the results and all that was made from them. */
bool folder_discard_results(const struct folder *folder, struct error *error);

/* With `remove`, takes away a folder that this run made. */
void folder_release(struct folder *folder, bool remove);

#endif
