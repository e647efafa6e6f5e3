/* rankfarm_r: a rank's own R. */

#include <stdlib.h>

#include "engine/convert.h"
#include "engine/direct.h"
#include "wire/value.h"

struct rankfarm_r {
    struct direct direct;
    struct buffer setup;
    struct buffer fields;
    uint64_t calls;
};

rankfarm_r *rankfarm_r_open(const rankfarm_job *job, unsigned threads, rankfarm_error *public_error)
{
    static const rankfarm_job no_job;
    job = job ? job : &no_job;
    struct error error;
    error_memory(&error);
    rankfarm_r *r = calloc(1, sizeof *r);
    if (r) {
        const struct rules rules = rules_in(job);
        setup_in(job->code, NULL, &r->setup);
        if (!r->setup.failed &&
            direct_open(&r->direct, &(struct supervisor_options){.threads = threads}, &rules,
                        buffer_bytes(&r->setup), NULL, &error))
            return r;
    }
    error_out(&error, public_error);
    rankfarm_r_close(r);
    return NULL;
}

static bool call(rankfarm_r *r, struct outcome *outcome, struct error *error)
{
    if (r->fields.failed) {
        buffer_free(&r->fields);
        return error_memory(error);
    }
    r->calls++;
    const struct task task = {r->calls, {r->calls, 0}, 1, buffer_bytes(&r->fields)};
    return direct_run(&r->direct, &task, outcome, error) &&
           (outcome->status == TASK_OK || error_set(error, "%.*s", BYTES_ARGS(outcome->message)));
}

bool rankfarm_r_call(rankfarm_r *r, const char *function, const rankfarm_arguments *arguments,
                     rankfarm_bytes *value, rankfarm_error *public_error)
{
    struct outcome outcome = {0};
    struct error error;
    buffer_clear(&r->fields);
    value_put_text(&r->fields, bytes_of(function));
    buffer_add_bytes(&r->fields, bytes_in(rankfarm_arguments_bytes(arguments)));
    const bool ok = call(r, &outcome, &error);
    if (!ok)
        error_out(&error, public_error);
    if (value)
        *value = ok ? bytes_out(outcome.value) : (rankfarm_bytes){0};
    return ok;
}

rankfarm_bytes rankfarm_r_output(const rankfarm_r *r)
{
    return bytes_out(buffer_bytes(&r->direct.output));
}

void rankfarm_r_close(rankfarm_r *r)
{
    if (!r)
        return;
    direct_close(&r->direct);
    buffer_free(&r->setup);
    buffer_free(&r->fields);
    free(r);
}
