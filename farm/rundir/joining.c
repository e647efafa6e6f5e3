#include "rundir/joining.h"

#include "rundir/changes.h"
#include "rundir/files.h"

/* These change results that the live jobs have counted on. NULL if there is none. */
static const char *exclusive_setting(const struct visit *visit)
{
    const struct run_request *request = visit->request;
    const bool retrying = json_is_true(json_object_get(visit->before, "retry_failed"));
    return request->fresh                            ? "fresh"
           : request->rerun_count > 0                ? "rerun"
           : request->plan.retry_failed && !retrying ? "retry-failed"
                                                     : NULL;
}

static bool check_settings(struct visit *visit, struct notice *why)
{
    const char *exclusive = exclusive_setting(visit);
    if (exclusive) {
        error_set(&why->words, "%s", exclusive);
        return notice_refuse(why, NOTICE_NOT_ALONE);
    }
    if (!visit_describe(visit, &why->words))
        return false;
    if (!(why->changes = changes_for_joining(visit->before, visit->run.manifest)))
        return error_memory(&why->words);
    return json_array_size(why->changes) == 0 || notice_refuse(why, NOTICE_CANNOT_JOIN);
}

static bool check_tasks(struct visit *visit, const char *theirs, struct notice *why)
{
    if (!visit_write_tasks(visit, &why->words))
        return false;
    if (file_equal(visit->tasks.scratch.text, theirs))
        return true;
    json_array_append_new(why->changes,
                          json_pack("{s:s, s:s}", "what", "setting", "name", "the task list"));
    return notice_refuse(why, NOTICE_CANNOT_JOIN);
}

static bool adopt_round(struct visit *visit, const char *tasks, struct error *error)
{
    json_decref(visit->run.manifest);
    visit->run.manifest = json_incref(visit->before);
    visit->request->plan.retry_failed =
        json_is_true(json_object_get(visit->before, "retry_failed"));
    return visit_stamp(visit, manifest_id(visit->before), visit->admission.round, true, error) &&
           visit_open_ledger(visit, tasks, error);
}

/* A later round replaces the manifest before the task list. So if the manifest is still the same
 * at the end, all that was compared belongs to it. */
enum joining joining_prepare(struct visit *visit, struct notice *why)
{
    const char *folder = visit->request->folder;
    const struct path tasks = path_join(folder, FILE_TASKS);
    json_decref(visit->before);
    if (!(visit->before = manifest_read(folder, &why->words)))
        return JOINING_REFUSED;
    if (manifest_round(visit->before) != visit->admission.round)
        return JOINING_TOO_LATE;
    const bool ready = check_settings(visit, why) && check_tasks(visit, tasks.text, why) &&
                       adopt_round(visit, tasks.text, &why->words);
    if (manifest_is_current(folder, visit->before, &(struct error){""}))
        return ready ? JOINING_READY : JOINING_REFUSED;
    json_decref(why->changes);
    *why = (struct notice){.folder = folder};
    return JOINING_TOO_LATE;
}
