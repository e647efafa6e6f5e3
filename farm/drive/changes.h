#ifndef DRIVE_CHANGES_H
#define DRIVE_CHANGES_H

#include <jansson.h>

#include "base/buffer.h"

/* Appends, separated by commas, each difference between two manifests that would make their
 * results differ, as in "fit.R changed". Sourced files that are unchanged are copied to `now`. */
void changes_list(const json_t *before, json_t *now, struct buffer *changes);

#endif
