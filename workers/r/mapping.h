#ifndef R_MAPPING_H
#define R_MAPPING_H

/* Private mappings of segments (base/segment.h), for parcel.R. Each is an external pointer to a
 * struct mapping, and is undone when R collects it. */

#include "guest/guest.h"
#include "wire/rvalue/rvalue.h"

struct mapping {
    uint8_t *start;
    size_t size;
    int fd; /* stays open, so that the host's other interpreters can find the segment */
};

void mapping_start(struct guest *guest);

/* NULL if the segment is not on this host. A replay gives the run directory's `folder` of
 * segments; otherwise that is NULL. */
SEXP mapping_open(SEXP id, SEXP size, SEXP folder);

/* Copies the segment from the master to this host. */
SEXP mapping_fetch(SEXP id, SEXP size);

/* Whether anything may have been written to it. */
SEXP mapping_is_changed(SEXP mapping);

#endif
