#include "package.h"

#include "auto_arima.h"
#include "wire/rvalue/names.h"

#include <R_ext/Rdynload.h>

/* clang-format off */
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))(name), arguments}

static const R_CallMethodDef calls[] = {
    ROUTINE(auto_arima, 3),
    ROUTINE(box_cox_transform, 3),
    ROUTINE(pool_start, 2), ROUTINE(pool_await_ready, 1), ROUTINE(pool_is_usable, 1),
    ROUTINE(pool_is_own, 1), ROUTINE(pool_complaints, 1), ROUTINE(pool_stop, 2),
    ROUTINE(call_begin, 5), ROUTINE(call_answer, 3), ROUTINE(news_await, 3),
    ROUTINE(call_add, 4), ROUTINE(call_drop, 2), ROUTINE(call_interrupt, 2),
    ROUTINE(news_decode, 1), ROUTINE(pool_default_workers, 2),
    ROUTINE(call_claim, 1), ROUTINE(call_release, 2),
    ROUTINE(tasks_send, 2), ROUTINE(collector_new, 1), ROUTINE(run_new, 1),
    ROUTINE(run_open, 1), ROUTINE(run_close, 1), ROUTINE(run_about, 1), ROUTINE(run_labels, 1), ROUTINE(run_packages, 1),
    ROUTINE(run_statuses, 1), ROUTINE(run_collect, 2), ROUTINE(run_levels, 1),
    ROUTINE(run_table, 5), ROUTINE(run_fits_table, 2), ROUTINE(run_inputs, 1),
    ROUTINE(inspect_contents, 1), ROUTINE(inspect_is_local, 1), ROUTINE(inspect_home, 2),
    ROUTINE(inspect_hash, 1), ROUTINE(inspect_weigh, 3), ROUTINE(inspect_settings, 1),
    ROUTINE(inspect_environ, 1),
    ROUTINE(keys_identities, 3), ROUTINE(keys_groups, 1), ROUTINE(keys_order, 1),
    ROUTINE(pack_object, 5), ROUTINE(pack_keep, 2),
    ROUTINE(find_name, 2),
    {NULL, NULL, 0},
};
/* clang-format on */

void R_init_rankfarm(DllInfo *library)
{
    R_registerRoutines(library, NULL, calls, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
