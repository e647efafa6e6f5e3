#ifndef FUNCTION_FOLDER_CALL_H
#define FUNCTION_FOLDER_CALL_H

/* A call with a run directory, where the session reads the results afterwards. */

#include "jobs/function/call.h"
#include "rundir/update.h"

/* What is the same for every call; as in struct run_request and struct observer. It is borrowed. */
struct folder_context {
    const struct job_kind *const *kinds;
    json_t *about;
    unsigned threads;
    struct error (*word_changes)(const json_t *changes);
};

/* `body` is what follows the struct pool_call. The rest is as for rundir_update. */
enum run_status folder_call_run(rankfarm_farm *farm, struct call *call, struct cursor body,
                                const struct folder_context *context, struct notice *why);

#endif
