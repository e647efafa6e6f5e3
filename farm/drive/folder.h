#ifndef DRIVE_FOLDER_H
#define DRIVE_FOLDER_H

/* The run directory as a place: made, claimed, emptied. Only rankfarm's own files are touched. */

#include "store/claim.h"

struct folder {
    const char *path;
    bool made; /* by this run */
    struct claim *claim;
};

/* Makes the folder, or checks that it is empty or a run directory, and claims it. */
bool folder_claim(struct folder *folder, const char *path, void (*waiting)(const char *why),
                  struct error *error);

bool folder_has_manifest(const struct folder *folder);

/* Removes the results and all that was made from them. */
bool folder_discard_results(const struct folder *folder, struct error *error);

/* With `remove`, takes away a folder that this run made. */
void folder_release(struct folder *folder, bool remove);

#endif
