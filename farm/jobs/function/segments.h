#ifndef FUNCTION_SEGMENTS_H
#define FUNCTION_SEGMENTS_H

/* The segments (base/segment.h) that rank 0 holds for its session, from one call to the next. The
 * interpreters of its host find them there, and those of other hosts ask for them in pieces. */

#include "engine/run.h"

struct segments {
    struct handler handler;
    struct buffer held; /* of struct held_segment */
};

struct segments segments_none(void);

/* Takes the descriptor, which may be -1. If it cannot be held, those who ask for it are told. */
void segments_add(struct segments *segments, struct bytes id, int fd);

/* Lets go of all but these, whose ids stand one after another. */
void segments_keep(struct segments *segments, struct bytes ids);

/* Makes the folder hold a copy of each segment and nothing else, or removes it if there is none. */
bool segments_save(const struct segments *segments, const char *folder, struct error *error);

void segments_free(struct segments *segments);

#endif
