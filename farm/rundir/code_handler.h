#ifndef RUNDIR_CODE_HANDLER_H
#define RUNDIR_CODE_HANDLER_H

/* Serves what a round's interpreters ask and tell about the code that they run: TOPIC_SOURCE,
 * TOPIC_INPUTS and TOPIC_REMARK. */

#include "engine/run.h"
#include "rundir/manifest.h"
#include "rundir/notice.h"

struct code_handler {
    struct handler handler;
    const struct rundir *run;
    void (*note)(const struct notice *notice);
    json_t *heard; /* as its keys: the remarks and the packages' versions of this round */
};

/* `next` is the rest of the chain of handlers. */
struct code_handler code_handler_open(const struct rundir *run,
                                      void (*note)(const struct notice *notice),
                                      struct handler *next);
void code_handler_close(struct code_handler *code);

#endif
