#include "jobs/kinds.h"

#include "jobs/forecast/forecast_job.h"
#include "jobs/function/function_job.h"
#include "jobs/script/script_job.h"

const struct job_kind *const job_kinds[] = {&script_kind, &function_kind, &forecast_kind, NULL};

const struct job_kind *job_kind_of(const json_t *manifest)
{
    const struct job_kind *const *kind = job_kinds;
    while (*kind && strcmp((*kind)->name, member_text(manifest, "kind")) != 0)
        kind++;
    return *kind;
}
