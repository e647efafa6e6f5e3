/* The R package's pool. Rank 0's standard input is a socket to the R session, whose calls it runs
 * until that socket closes. wire/pool.h has the messages. */

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/notices.h"
#include "cli/startup.h"
#include "jobs/function/function_job.h"
#include "jobs/kinds.h"
#include "rundir/files.h"
#include "rundir/update.h"
#include "wire/pool.h"

enum { SESSION = STDIN_FILENO, WORTH_READING = 256 << 10 };
static const double listening_interval = 0.05;

struct service {
    struct observer observer;
    const struct startup *startup;
    struct path scratch;
    struct pool_call call;
    struct pool_head standing;
    uint64_t told_size; /* of the journal */
    double due;
    int held; /* a large journal, or -1 */
};

static bool send_notice(struct pool_head head, const struct notice *notice)
{
    struct buffer body = {0};
    if (notice)
        notice_put(&body, notice);
    const bool sent = pool_send(SESSION, head, buffer_bytes(&body));
    buffer_free(&body);
    return sent;
}

static void note(const struct notice *notice)
{
    send_notice((struct pool_head){.kind = POOL_NOTE}, notice);
}

static bool has_message(int milliseconds)
{
    return poll(&(struct pollfd){SESSION, POLLIN, 0}, 1, milliseconds) > 0;
}

static void take_standing(struct service *service, const struct ledger *ledger)
{
    service->standing = (struct pool_head){
        .kind = POOL_PROGRESS,
        .done = ledger->tasks - (ledger->round.planned - ledger->round_entries),
        .failed = ledger_failures(ledger),
        .journal_size = ledger->journal.size,
    };
}

/* During a call the session can only cancel or go away, so whatever comes stops the round. */
static bool watch(struct observer *observer, const struct ledger *ledger)
{
    struct service *service = (struct service *)observer;
    const double now = clock_seconds();
    const bool due = now >= service->due;
    take_standing(service, ledger);
    if (due ||
        (!service->call.has_folder && ledger->journal.size >= service->told_size + WORTH_READING)) {
        /* So small a message goes whole or not at all. A suspended session must not stall a run. */
        send(SESSION, &service->standing, sizeof service->standing, MSG_DONTWAIT | MSG_NOSIGNAL);
        service->told_size = ledger->journal.size;
    }
    if (due)
        service->due = now + listening_interval;
    return !(due && has_message(0)) &&
           (service->call.deadline == 0 || clock_calendar() < service->call.deadline);
}

static struct round_plan make_plan(struct service *service, struct cursor setup)
{
    const struct pool_call *call = &service->call;
    return (struct round_plan){.job = {.seed = call->seed,
                                       .timeout = call->timeout,
                                       .memory = call->memory,
                                       .retries = call->retries,
                                       .setup = {setup.at, setup.left}},
                               .retry_failed = call->retry_failed,
                               .max_failures = call->max_failures,
                               .observer = &service->observer};
}

static enum run_status run_in_scratch(struct service *service, struct cursor setup,
                                      struct notice *why)
{
    struct error *error = &why->words;
    const struct round_plan plan = make_plan(service, setup);
    struct rundir run = {.folder = service->scratch.text};
    if (!(run.ledger = ledger_open(run.folder, service->call.reps, error)))
        return RUN_REFUSED;
    const enum run_status status = round_run(service->startup->farm, &run, NULL, &plan, error);
    take_standing(service, run.ledger);
    if (run.ledger->journal.size >= POOL_LARGE_JOURNAL)
        service->held = fcntl(run.ledger->fd, F_DUPFD_CLOEXEC, 0);
    rundir_close(&run);
    return status;
}

static const char *next_text(struct cursor *body)
{
    const struct bytes text = cursor_counted(body);
    return text.size > 0 && text.data[text.size - 1] == '\0' ? (const char *)text.data : "";
}

static enum run_status run_in_folder(struct service *service, struct cursor body,
                                     struct notice *why)
{
    const struct pool_call *call = &service->call;
    const char *working_folder = next_text(&body);
    const char *folder = next_text(&body);
    if (chdir(working_folder) != 0)
        return error_system(&why->words, "cannot enter %s", working_folder), RUN_REFUSED;
    json_t *settings = json_object();
    for (const char *name; *(name = next_text(&body));)
        json_object_set_new(settings, name, text_to_json(next_text(&body)));

    const struct path tasks = path_join(service->scratch.text, FILE_TASKS);
    struct function_job function = {
        {.kind = &function_kind}, {body.at, body.left}, settings, tasks.text};
    struct run_request request = {.folder = folder,
                                  .job = &function.job,
                                  .kinds = job_kinds,
                                  .plan = make_plan(service, body),
                                  .seed_given = call->seed_given,
                                  .reps = call->reps,
                                  .about = service->startup->about,
                                  .threads = (unsigned)service->startup->options->threads,
                                  .fresh = call->fresh,
                                  .keep_results = call->keep_results,
                                  .quiet = call->quiet};
    const enum run_status status = rundir_update(service->startup->farm, &request, why);
    json_decref(settings);
    return status;
}

/* False if the pool cannot go on. */
static bool run_call(struct service *service, struct cursor body)
{
    struct notice why = {0};
    error_set(&why.words, "the run was stopped");
    cursor_copy(&body, &service->call, sizeof service->call);
    service->standing = (struct pool_head){0};
    service->told_size = 0;
    service->due = clock_seconds() + listening_interval;
    const enum run_status status =
        (service->call.has_folder ? run_in_folder : run_in_scratch)(service, body, &why);
    service->standing.kind = POOL_END;
    service->standing.number = status;
    const bool sent = send_notice(service->standing, status == RUN_DONE ? NULL : &why);
    json_decref(why.changes);
    return sent && status != RUN_BROKEN;
}

static int lead(const struct startup *startup)
{
    struct stat input;
    if (fstat(SESSION, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        log_note("rank 0 has no link to an R session. R must run on the allocation's first host, "
                 "as a batch script does; use rankfarm submit slurm -- Rscript FILE");
        return EXIT_USAGE;
    }
    struct error error;
    struct service service = {{watch, note, notices_word_changes, NULL},
                              startup,
                              .scratch = path_join(path_temporary(), "rankfarm-pool-XXXXXX"),
                              .held = -1};
    struct path made = service.scratch;
    if (!mkdtemp(made.text) || !realpath(made.text, service.scratch.text)) {
        error_system(&error, "cannot make a folder in %s", path_temporary());
        return command_refuse(&error);
    }
    struct pool_head head = {POOL_READY, .number = (uint32_t)rankfarm_farm_workers(startup->farm)};
    struct buffer body = {0};
    bool going = pool_send(SESSION, head, bytes_of(service.scratch.text));
    while (going && !*startup->stop) {
        if (!has_message(500))
            continue;
        if (service.held >= 0)
            close(service.held);
        service.held = -1;
        going = pool_receive(SESSION, &head, &body) &&
                (head.kind != POOL_CALL || run_call(&service, cursor_on(buffer_bytes(&body))));
        buffer_clear(&body);
    }
    buffer_free(&body);
    if (service.held >= 0)
        close(service.held);
    file_remove_tree(service.scratch.text);
    return EXIT_OK;
}

int command_serve(const struct options *options)
{
    unsetenv("R_TESTS"); /* R CMD check's start-up file, by a path that only its own R can find */
    return startup_run(options, NULL, lead);
}
