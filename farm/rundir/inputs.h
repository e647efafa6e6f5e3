#ifndef RUNDIR_INPUTS_H
#define RUNDIR_INPUTS_H

/* What a run's results depend on beside its code: the files that the script read at its top level,
 * and the packages that were loaded. The manifest lists each as it was last seen. A change is
 * recorded there and earns a warning, and the run goes on. */

#include "rundir/notice.h"

/* These two look at one input. They append to `changes` the words for any change. */
void inputs_see_file(json_t *manifest, const char *path, json_t *changes);
void inputs_see_package(json_t *manifest, const char *name, const char *version, json_t *changes);

/* Records the changes in the manifest and warns of them, if there are any. */
void inputs_warn(json_t *manifest, json_t *changes, const char *folder,
                 void (*note)(const struct notice *notice));

/* Carries the inputs over to the manifest of a resume, and looks at the files again. */
void inputs_resume(const json_t *before, json_t *manifest, const char *folder,
                   void (*note)(const struct notice *notice));

#endif
