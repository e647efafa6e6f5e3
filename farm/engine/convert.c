#include "engine/convert.h"

#include <stdio.h>

#include "wire/value.h"

_Static_assert((int)RANKFARM_TASK_OK == TASK_OK && (int)RANKFARM_TASK_ERROR == TASK_ERROR &&
                   (int)RANKFARM_TASK_TIMEOUT == TASK_TIMEOUT &&
                   (int)RANKFARM_TASK_CRASH == TASK_CRASH,
               "outcomes are converted by a cast");

void error_out(const struct error *error, rankfarm_error *public_error)
{
    if (public_error)
        snprintf(public_error->text, sizeof public_error->text, "%s", error->text);
}

struct rules rules_in(const rankfarm_job *job)
{
    return (struct rules){job->seed, job->timeout, job->memory, job->recycle, job->retries};
}

void setup_in(const char *code, const char *function, struct buffer *setup)
{
    static const char *const names[] = {"kind", "code", "name"};
    value_begin(setup, VALUE_LIST, 3, true);
    value_put_text(setup, bytes_of("code"));
    value_put_raw(setup, bytes_of(code));
    if (function)
        value_put_text(setup, bytes_of(function));
    else
        value_put_null(setup);
    value_end_named(setup, names, 3);
}
