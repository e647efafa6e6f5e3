#ifndef FUNCTION_STREAM_CALL_H
#define FUNCTION_STREAM_CALL_H

/* A call without a run directory: rows become tasks as they arrive, and results go straight back.
 */

#include "jobs/function/call.h"

/* RUN_FAILURES means too many of them. The error is set unless the call is done. */
enum run_status stream_call_run(rankfarm_farm *farm, struct call *call, struct bytes setup,
                                struct error *error);

#endif
