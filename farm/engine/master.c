/* Rank 0's loop: collects reports, does what the scheduler says, and watches for silent ranks. */

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/units.h"
#include "engine/farm.h"
#include "engine/master.h"

enum { LARGE = 16 << 20 };
static const double longest_wait = 0.002;
static const double halting_patience = 10, reminder_gap = 30;

static const char *host_of(const struct master *master, int rank)
{
    return master->farm->hosts[rank] ? master->farm->hosts[rank] : "an unknown host";
}

void master_stop(struct master *master, enum run_status status, const char *why)
{
    if (master->status != RUN_DONE)
        return;
    master->status = status;
    error_set(master->error, "%s", why);
}

void master_answer(struct master *master, struct asker asker, struct bytes answer)
{
    struct message message = {asker.rank, MESSAGE_ANSWER, asker.serial, {0}};
    if (asker.serial == 0)
        return;
    if (asker.rank == 0) {
        supervisor_answer(master->farm->supervisor, asker.serial, answer);
        return;
    }
    buffer_add_bytes(&message.body, answer);
    link_send(master->farm->link, &message);
}

static void refuse_damage(struct master *master)
{
    master_stop(master, RUN_REFUSED, "an interpreter sent a damaged result");
}

/* Returns the task's nanoseconds. */
static int64_t take_result(struct master *master, int rank, struct cursor body)
{
    struct task_sink *sink = master->sink;
    struct result result = {cursor_count(&body), .rank = rank, .host = host_of(master, rank)};
    if (!outcome_read(&body, &result.outcome) || !dispatch_release(master, rank, result.id))
        return refuse_damage(master), 0;
    master_stop_unless(master, !sink->result || sink->result(sink, &result));
    for (struct handler *handler = sink->handlers; handler; handler = handler->next)
        if (handler->result)
            handler->result(handler, master, &result);
    return result.outcome.nanoseconds;
}

/* Where one interpreter is slow to start, all are likely to be, and one may speak for them. */
static void remind(struct master *master, const struct inquiry *inquiry)
{
    const double now = clock_seconds();
    if (!master->sink->remind || (master->reminded > 0 && now < master->reminded + reminder_gap))
        return;
    master->reminded = now;
    struct error words;
    error_set(&words, "still waiting for the interpreter of rank %d on %s, which %.*s",
              inquiry->asker.rank, inquiry->host, BYTES_ARGS(inquiry->body));
    master->sink->remind(master->sink, words.text);
}

static void take_question(struct master *master, int rank, struct bytes body)
{
    struct question question;
    if (!question_read(body, &question)) {
        refuse_damage(master);
        return;
    }
    const struct inquiry inquiry = {{rank, question.serial},
                                    host_of(master, rank),
                                    question.task,
                                    question.topic,
                                    question.body};
    if (inquiry.topic == TOPIC_SLOW_START)
        remind(master, &inquiry);
    if (turns_hear(&master->turns, master, &inquiry))
        return;
    for (struct handler *handler = master->sink->handlers; handler; handler = handler->next)
        if (handler->hear(handler, master, &inquiry))
            return;
    master_answer(master, inquiry.asker, (struct bytes){0});
}

static void take_record(struct master *master, int rank, const struct record *record)
{
    struct task_sink *sink = master->sink;
    struct cursor body = cursor_on(record->body);
    if (record->kind == RECORD_OUTPUT && sink->output) {
        const uint64_t id = cursor_count(&body);
        master_stop_unless(master, sink->output(sink, id, rank, cursor_take(&body, body.left)));
    } else if (record->kind == RECORD_SOURCED && sink->sourced) {
        const struct bytes name = cursor_counted(&body);
        const struct bytes path = cursor_counted(&body);
        master_stop_unless(master, sink->sourced(sink, name, path, cursor_take(&body, body.left)));
    } else if (record->kind == RECORD_QUESTION || record->kind == RECORD_NOTE) {
        take_question(master, rank, record->body);
    } else if (record->kind == RECORD_RETURNED) {
        const uint32_t count = (uint32_t)cursor_count(&body);
        dispatch_returned(master, rank, count, cursor_take(&body, body.left));
    } else if (record->kind == RECORD_CANCELLED) {
        dispatch_cancelled(master, rank, cursor_count(&body));
    } else if (record->kind == RECORD_FAILED) {
        struct error why;
        error_set(&why, "%.*s", BYTES_ARGS(record->body));
        master_stop(master, RUN_REFUSED, why.text);
    } else if (record->kind == RECORD_STOP) {
        master_stop_unless(master, false);
    } else if (record->kind == RECORD_HALTED) {
        master->peers[rank].halting = false;
        master->halting--;
    }
}

static void take_report(struct master *master, int rank, struct bytes report)
{
    struct cursor cursor = cursor_on(report);
    uint32_t results = 0;
    int64_t nanoseconds = 0;
    for (struct record record; record_read(&cursor, &record);) {
        if (record.kind != RECORD_RESULT) {
            take_record(master, rank, &record);
            continue;
        }
        nanoseconds += take_result(master, rank, cursor_on(record.body));
        results++;
    }
    if (results == 0)
        return;
    const double seconds = (double)nanoseconds * 1e-9;
    scheduler_finished(master->scheduler, master_worker_of(master, rank), results, seconds,
                       report.size);
    master->pace = farm_pace(master->pace, seconds);
}

/* A lost rank outweighs any earlier reason to stop. */
static void break_off(struct master *master, const char *why)
{
    master->status = RUN_BROKEN;
    error_set(master->error, "%s", why);
}

/* `rank` is one that will say no more, or -1. Only the first loss is told. */
static void lose(struct master *master, int rank, const char *why)
{
    if (!master->farm->lost)
        break_off(master, why);
    master->farm->lost = true;
    if (rank > 0) {
        master->halting -= master->peers[rank].halting;
        master->peers[rank].engaged = master->peers[rank].halting = false;
    }
}

static void lose_touch(struct master *master, int rank, const char *why)
{
    struct error words;
    if (rank < 0)
        error_set(&words, "MPI failed: %s", why);
    else
        error_set(&words, "lost rank %d on %s: %s", rank, host_of(master, rank), why);
    lose(master, rank, words.text);
}

/* Only one large result is let in at a time, be it rank 0's own or another's. */
static bool collect(struct master *master)
{
    struct rankfarm_farm *farm = master->farm;
    struct supervisor *supervisor = farm->supervisor;
    bool news = false;
    if (supervisor &&
        (link_arriving(farm->link) <= LARGE || supervisor_arriving(supervisor) >= LARGE)) {
        news = supervisor_step(supervisor);
        if (supervisor_take_report(supervisor, &master->report)) {
            take_report(master, 0, buffer_bytes(&master->report));
            buffer_clear(&master->report);
            news = true;
        }
    }
    struct message message;
    for (int turn = 0;
         turn < REPORTS_A_TURN &&
         link_receive(farm->link, supervisor ? supervisor_arriving(supervisor) : 0, &message);
         turn++) {
        if (message.kind == MESSAGE_GAVE_UP)
            lose(master, message.rank, buffer_text(&message.body));
        else if (!farm_greet(farm, &message) && message.number == farm->job)
            take_report(master, message.rank, buffer_bytes(&message.body));
        buffer_free(&message.body);
        news = true;
    }
    return news;
}

static bool is_awaited(const struct master *master, int rank)
{
    const struct peer *peer = &master->peers[rank];
    return master->halted ? peer->halting : peer->engaged;
}

static void halt(struct master *master)
{
    struct rankfarm_farm *farm = master->farm;
    master->halted = true;
    for (int rank = link_size(farm->link) - 1; rank >= 0; rank--) {
        if (!master->peers[rank].engaged || id_list_count(&master->peers[rank].held) == 0)
            continue;
        master->peers[rank].halting = true;
        master->halting++;
        if (rank == 0)
            supervisor_halt(farm->supervisor);
        else
            link_lend(farm->link, rank, MESSAGE_HALT, 0, (struct bytes){0});
    }
}

/* Silence counts only while the master listens, so its own stalls and suspensions do not. False
 * if MPI itself has failed. */
static bool watch(struct master *master, double now)
{
    const struct link *link = master->farm->link;
    int rank;
    const char *failure = link_failure(link, &rank);
    if (failure)
        lose_touch(master, rank, failure);
    double patience = master->farm->options.patience;
    if (failure || patience <= 0 || now < master->watched + 0.25)
        return !failure;
    const double listened = fmin(now - master->watched, 0.5);
    master->watched = now;
    patience = master->halted ? fmin(patience, halting_patience) : patience;
    for (rank = 1; rank < link_size(link); rank++) {
        struct peer *peer = &master->peers[rank];
        const bool silent = is_awaited(master, rank) && link_heard(link, rank) == peer->heard;
        peer->silence = silent ? peer->silence + listened : 0;
        peer->heard = link_heard(link, rank);
        if (peer->silence > patience) {
            struct error why;
            error_set(&why, "it has been silent for %s", units_duration(patience).text);
            lose_touch(master, rank, why.text);
        }
    }
    return true;
}

static void pause_owner(struct master *master)
{
    struct task_sink *sink = master->sink;
    master_stop_unless(master, !sink->pause || sink->pause(sink, master));
    for (struct handler *handler = sink->handlers; handler; handler = handler->next)
        if (handler->pause)
            handler->pause(handler, master);
}

/* Sends tasks out, or halts a run that was stopped. Returns whether it did anything. */
static bool act(struct master *master)
{
    master_stop_unless(master, !farm_told_to_stop(master->farm));
    if (master->status == RUN_DONE)
        return dispatch(master);
    if (master->halted)
        return false;
    halt(master);
    return true;
}

/* Workers are fed before the pause, which may be slow, and after it, since it may bring tasks. */
static void run_loop(struct master *master)
{
    double active = master->watched = clock_seconds();
    for (;;) {
        bool news = collect(master);
        news |= act(master);
        if (master->finished)
            return;
        pause_owner(master);
        news |= act(master);
        const double now = clock_seconds();
        if (master->finished || !watch(master, now) || (master->halted && master->halting == 0))
            return;
        if (news)
            active = now;
        else
            farm_wait(master->farm, now - active, longest_wait,
                      master->supply == SUPPLY_MORE ? master->pace : 0, master->sink->wake);
    }
}

static void announce_end(struct master *master)
{
    struct rankfarm_farm *farm = master->farm;
    const struct bytes why = bytes_of(master->status == RUN_DONE ? "" : master->error->text);
    /* To the other ranks, RUN_BROKEN means that a rank was lost. */
    const enum run_status status =
        master->status == RUN_BROKEN && !farm->lost ? RUN_STOPPED : master->status;
    for (int rank = 1; rank < link_size(farm->link); rank++)
        link_lend(farm->link, rank, MESSAGE_END, status, why);
    if (!farm->lost && !farm_flush(farm))
        break_off(master, "a rank cannot be reached");
}

static void free_master(struct master *master)
{
    for (int rank = 0; master->peers && rank < link_size(master->farm->link); rank++) {
        buffer_free(&master->peers[rank].held.ids);
        buffer_free(&master->peers[rank].bound.tasks);
    }
    free(master->peers);
    scheduler_free(master->scheduler);
    buffer_free(&master->returned.tasks);
    buffer_free(&master->cancelling.ids);
    turns_free(&master->turns);
    buffer_free(&master->report);
}

enum run_status master_run(rankfarm_farm *farm, const struct rules *rules, struct bytes setup,
                           struct task_source *source, struct task_sink *sink, struct error *error)
{
    struct master master = {
        farm, rules, setup, source, sink, .status = farm_status(farm, error), .error = error};
    if (master.status != RUN_DONE)
        return master.status;
    master.scheduler = scheduler_new((uint32_t)rankfarm_farm_workers(farm));
    master.peers = calloc((size_t)link_size(farm->link), sizeof *master.peers);
    if (master.scheduler && master.peers)
        run_loop(&master);
    else
        master_check_memory(&master, true);
    if (farm->supervisor)
        supervisor_end(farm->supervisor);
    announce_end(&master);
    free_master(&master);
    farm->job++;
    return master.status;
}
