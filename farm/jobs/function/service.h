#ifndef FUNCTION_SERVICE_H
#define FUNCTION_SERVICE_H

/* The R package's pool, on rank 0. wire/pool.h has the messages. */

#include "jobs/function/folder_call.h"

/* Runs the calls that come over the socket until it closes, `stop` is set or the farm breaks. */
void service_run(rankfarm_farm *farm, int socket, const struct folder_context *context,
                 const volatile sig_atomic_t *stop);

#endif
