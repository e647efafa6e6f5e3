#ifndef RUNDIR_FOLDER_H
#define RUNDIR_FOLDER_H

/* The run directory as a place: made, emptied, removed. Only rankfarm's own files are touched. */

#include "rundir/job.h"
#include "rundir/notice.h"

/* Set the first two members, and leave the rest 0. */
struct folder {
    const char *path;
    const struct job_kind *const *kinds; /* as in struct run_request */
    bool made;                           /* by this run */
};

/* Makes the folder, or checks that it is empty or a run directory. */
bool folder_make(struct folder *folder, struct notice *why);

bool folder_has_manifest(const struct folder *folder);

/* Removes the results and all that was made from them. */
bool folder_discard_results(const struct folder *folder, struct error *error);

/* Removes the drafts that killed jobs have left. */
void folder_remove_drafts(const struct folder *folder);

/* Takes away a folder that this run made. */
void folder_remove(const struct folder *folder);

#endif
