#include "rundir/update.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/units.h"
#include "rundir/checkpoint_file.h"
#include "rundir/files.h"
#include "rundir/joining.h"
#include "rundir/opening.h"
#include "rundir/output_log.h"
#include "rundir/outputs/receipt.h"

#define NOTE(visit, ...)                                                                           \
    do {                                                                                           \
        struct notice plain = {0};                                                                 \
        error_set(&plain.words, __VA_ARGS__);                                                      \
        (visit)->request->plan.observer->note(&plain);                                             \
    } while (0)

/* A job that lost its claim has found no fault with the command. */
static enum run_status failure_to_enter(struct visit *visit, struct error *error)
{
    if (visit->stopped)
        return RUN_STOPPED;
    return !visit->admission.claim || admission_holds_claim(&visit->admission, error) ? RUN_REFUSED
                                                                                      : RUN_BROKEN;
}

/* RUN_DONE once this job is one of a round's team. */
static enum run_status enter(struct visit *visit, struct team *team, int workers,
                             struct notice *why)
{
    const struct run_request *request = visit->request;
    for (enum joining joining = JOINING_TOO_LATE; joining == JOINING_TOO_LATE;) {
        const enum admitted admitted = admission_await(&visit->admission, why);
        if (admitted == ADMITTED_STOPPED)
            return RUN_STOPPED;
        if (admitted == ADMITTED_NOT)
            return RUN_REFUSED;
        if (admitted == ADMITTED_TO_JOIN)
            joining = joining_prepare(visit, why);
        else
            joining = opening_prepare(visit, why) ? JOINING_READY : JOINING_REFUSED;
        if (joining == JOINING_REFUSED)
            return failure_to_enter(visit, &why->words);
    }
    visit_discard_tasks(visit);
    const bool entered = team_enter(team, &visit->run, (uint64_t)workers,
                                    request->plan.retry_failed, request->stays, &why->words);
    admission_end(&visit->admission);
    return entered ? RUN_DONE : RUN_BROKEN;
}

static void announce(const struct visit *visit, int workers)
{
    const struct run_request *request = visit->request;
    const struct ledger *ledger = visit->run.ledger;
    struct error words;
    if (rundir_damage(&visit->run, &words))
        NOTE(visit, "%s", words.text);
    if (request->quiet)
        return;
    const uint64_t failed = ledger_failures(ledger);
    const uint64_t left = ledger_count_wanted(ledger, request->plan.retry_failed);
    if (left == 0) {
        if (failed > 0)
            request->plan.observer->note(
                &(struct notice){NOTICE_ONLY_FAILED, .folder = request->folder});
        else
            NOTE(visit, "nothing is left to run in %s", request->folder);
        return;
    }
    if (left < ledger->tasks || visit->stamp.joined)
        error_set(&words, "%s %s: %s of %s tasks to run",
                  visit->stamp.joined ? "joining" : "resuming", request->folder,
                  units_count(left).text, units_count(ledger->tasks).text);
    else
        error_set(&words, "%s task%s", units_count(left).text, left == 1 ? "" : "s");
    const struct error start = words;
    NOTE(visit, "%.1000s on %d worker%s, seed %" PRId64, start.text, workers,
         workers == 1 ? "" : "s", request->plan.job.seed);
}

static bool renew_outputs(const struct visit *visit, struct written *written, struct error *error)
{
    const struct job_kind *kind = visit->request->job->kind;
    const struct bytes setup = buffer_bytes(&visit->setup);
    if (receipt_read(&visit->run, kind, setup, written))
        return true;
    if (!outputs_write(&visit->run, kind, written, error))
        return false;
    receipt_write(&visit->run, kind, setup, written);
    return true;
}

static bool write_outputs(const struct visit *visit, bool summarised, double started,
                          struct error *error)
{
    const struct run_request *request = visit->request;
    struct observer *observer = request->plan.observer;
    struct written written = {0};
    const bool ok =
        output_log_merge(request->folder, error) && renew_outputs(visit, &written, error) &&
        (!summarised || !observer->summarise ||
         observer->summarise(observer, &visit->run, clock_seconds() - started, &written, error));
    buffer_free(&written.kind_lines);
    return ok;
}

/* Writes the outputs, or says that this is left to other jobs. */
static bool part(struct visit *visit, struct team *team, enum run_status status, double started,
                 struct error *error)
{
    const char *folder = visit->request->folder;
    const uint64_t recorded = protocol_lease(team->protocol).recorded;
    bool writes;
    /* After a failed write, the ledger counts results that the journal does not hold. */
    if (!team_check(team, error) ||
        (visit->run.ledger->journal.cause &&
         !visit_open_ledger(visit, path_join(folder, FILE_TASKS).text, error)) ||
        !team_part(team, &writes, error))
        return false;
    if (writes && visit->run.ledger->counts[TASK_OK] == visit->run.ledger->tasks)
        file_remove_tree(path_join(folder, FILE_CHECKPOINTS)
                             .text); /* of rows that left the input, or tasks that ran twice */
    if (writes)
        return write_outputs(visit, status != RUN_REFUSED, started, error);
    if (status == RUN_DONE)
        NOTE(visit, "nothing is left to take in %s; this job ran %s task%s, and another one %s",
             folder, units_count(recorded).text, recorded == 1 ? "" : "s",
             team_is_complete(team) ? "is writing the results" : "will finish the run");
    else if (status != RUN_REFUSED)
        NOTE(visit, "other jobs are still on %s, and take over this one's tasks", folder);
    return true;
}

static enum run_status work(rankfarm_farm *farm, struct visit *visit, struct team *team,
                            struct error *error)
{
    const double started = clock_seconds();
    announce(visit, rankfarm_farm_workers(farm));
    const enum run_status status = round_run(farm, &visit->run, team, &visit->request->plan, error);
    if (status == RUN_REFUSED && visit->run.ledger->entries == 0)
        return status;
    struct error failure;
    const bool parted = part(visit, team, status, started, &failure);
    if (status == RUN_REFUSED)
        return status;
    if (!parted) {
        const struct error cause = status == RUN_BROKEN ? *error : failure;
        error_set(error, "%.1900s. Recorded results are kept, and the same command resumes",
                  cause.text);
        return RUN_BROKEN;
    }
    if (status == RUN_FAILURES) {
        NOTE(visit, "%s", error->text);
        return status;
    }
    if (!team_is_complete(team))
        return status;
    return ledger_failures(visit->run.ledger) > 0 ? RUN_FAILURES : RUN_DONE;
}

enum run_status rundir_update(rankfarm_farm *farm, struct run_request *request, struct notice *why)
{
    struct visit visit = {request, .folder = {request->folder, request->kinds},
                          .admission = {request->folder, request->plan.observer, request->join},
                          .run.folder = request->folder};
    struct team team = {0};
    why->folder = request->folder;
    enum run_status status = folder_make(&visit.folder, why)
                                 ? enter(&visit, &team, rankfarm_farm_workers(farm), why)
                                 : RUN_REFUSED;
    if (status == RUN_DONE)
        status = work(farm, &visit, &team, &why->words);
    const bool alone = !request->join && (visit.admission.claim || (team.lease && !team.shared));
    const bool empty = !visit.had_results && (!visit.run.ledger || visit.run.ledger->entries == 0);
    team_leave(&team);
    visit_free(&visit);
    if (status == RUN_REFUSED && alone && empty && visit.folder.made &&
        !checkpoint_exists(request->folder, 0))
        folder_remove(&visit.folder);
    return status;
}
