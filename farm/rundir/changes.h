#ifndef RUNDIR_CHANGES_H
#define RUNDIR_CHANGES_H

#include <jansson.h>

/* A new array of the differences between two manifests that would make their results differ.
 * Sourced files that are unchanged are copied to `now`. Each difference is an object:
 *
 *     what      "script", "sourced" (it changed), "missing" (it is gone) or "setting"
 *     name      of the file or the setting
 *     member    within a setting that is an object; else absent
 *     was, now  a setting's values; absent if it was not given */
json_t *changes_list(const json_t *before, json_t *now);

/* The same, and what else a resume may change but jobs that work side by side must agree in. */
json_t *changes_for_joining(const json_t *live, json_t *now);

#endif
