#ifndef CLI_NOTICES_H
#define CLI_NOTICES_H

/* The run directory's refusals and notes, in the command line's words. */

#include "rundir/notice.h"

struct error notices_word(const struct notice *notice);

/* As in "fit.R changed, --seed changed (was 1, now 2)". */
struct error notices_word_changes(const json_t *changes);

#endif
