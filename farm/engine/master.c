/* Rank 0's loop: collects reports, does what the scheduler says, and watches for silent ranks. */

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/units.h"
#include "engine/convert.h"
#include "engine/farm.h"
#include "engine/scheduler.h"

enum { BATCH_BYTES = 1 << 20, LARGE = 16 << 20, REPORTS_A_TURN = 32 };
static const double longest_wait = 0.002;
static const double halting_patience = 10;

struct peer {
    bool engaged; /* it has the job */
    bool halting;
    uint64_t heard;
    double silence;
};

struct master {
    struct rankfarm_farm *farm;
    const struct rules *rules;
    struct bytes setup;
    const rankfarm_source *source;
    const rankfarm_sink *sink;
    struct scheduler *scheduler;
    struct peer *peers;     /* by rank */
    struct buffer returned; /* tasks that were taken back */
    struct buffer report;
    bool dry;
    rankfarm_status status; /* DONE until something stops the run */
    struct error *error;
    bool halted;
    int halting;
    double watched;
    double pace;
};

static uint32_t worker_of(const struct master *master, int rank)
{
    return (uint32_t)(rank - master->farm->first_worker);
}

static const char *host_of(const struct master *master, int rank)
{
    return master->farm->hosts[rank] ? master->farm->hosts[rank] : "an unknown host";
}

static void stop(struct master *master, rankfarm_status status, struct bytes why)
{
    if (master->status != RANKFARM_DONE && status != RANKFARM_LOST)
        return;
    master->status = status;
    error_set(master->error, "%.*s", BYTES_ARGS(why));
}

static void stop_unless(struct master *master, bool going_on)
{
    if (!going_on)
        stop(master, RANKFARM_STOPPED, bytes_of("the run was stopped"));
}

static void engage(struct master *master, int rank)
{
    struct rankfarm_farm *farm = master->farm;
    master->peers[rank].engaged = true;
    if (rank == 0) {
        supervisor_begin(farm->supervisor, master->rules, master->setup);
        return;
    }
    const struct bytes rules = {(const uint8_t *)master->rules, sizeof *master->rules};
    link_lend(farm->link, rank, MESSAGE_RULES, 0, rules);
    link_lend(farm->link, rank, MESSAGE_SETUP, 0, master->setup);
}

static uint32_t fill_from_returned(struct master *master, struct buffer *batch, uint32_t most)
{
    struct cursor returned = cursor_on(buffer_bytes(&master->returned));
    uint32_t count = 0;
    for (; count < most && returned.left > 0 && batch->size < BATCH_BYTES; count++)
        buffer_add_bytes(batch, task_skip(&returned, 1));
    buffer_drop(&master->returned, master->returned.size - returned.left);
    return count;
}

static uint32_t fill_from_source(struct master *master, struct buffer *batch, uint32_t most)
{
    const rankfarm_source *source = master->source;
    uint32_t count = 0;
    for (; count < most && batch->size < BATCH_BYTES; count++) {
        rankfarm_task given = {0};
        if (!source || !source->next(source->context, &given)) {
            master->dry = true;
            break;
        }
        struct task task = {given.id,
                            {given.identity[0], given.identity[1]},
                            given.rep ? given.rep : 1,
                            bytes_in(given.arguments)};
        if (hash_equal(task.identity, (struct hash){0}))
            task.identity.low = given.id + 1;
        task_put(batch, &task);
    }
    return count;
}

static void send_batch(struct master *master, int rank, uint32_t most)
{
    struct message batch = {.rank = rank, .kind = MESSAGE_BATCH};
    const uint32_t count = master->dry ? fill_from_returned(master, &batch.body, most)
                                       : fill_from_source(master, &batch.body, most);
    scheduler_sent(master->scheduler, worker_of(master, rank), count, master->dry);
    if (count == 0)
        return;
    if (!master->peers[rank].engaged)
        engage(master, rank);
    batch.number = count;
    if (rank == 0)
        supervisor_add(master->farm->supervisor, &batch.body, count);
    else
        link_send(master->farm->link, &batch);
}

/* Returns the last action: FINISH, WAIT if there was nothing to do, or else SEND. */
static enum action_kind dispatch(struct master *master)
{
    struct rankfarm_farm *farm = master->farm;
    enum action_kind last = ACTION_WAIT;
    for (int turn = 0; turn < 2 * REPORTS_A_TURN && link_unsent_bytes(farm->link) < MOST_UNSENT;
         turn++) {
        const struct action action = scheduler_next(master->scheduler);
        const int rank = (int)action.worker + farm->first_worker;
        if (action.kind == ACTION_WAIT || action.kind == ACTION_FINISH)
            return action.kind == ACTION_FINISH ? ACTION_FINISH : last;
        if (action.kind == ACTION_SEND)
            send_batch(master, rank, action.count);
        else if (rank == 0)
            supervisor_recall(farm->supervisor, action.count);
        else
            link_lend(farm->link, rank, MESSAGE_RECALL, action.count, (struct bytes){0});
        last = ACTION_SEND;
    }
    return last;
}

/* Returns the task's nanoseconds. */
static int64_t take_result(struct master *master, int rank, struct cursor body)
{
    const uint64_t id = cursor_count(&body);
    struct outcome outcome;
    if (!outcome_read(&body, &outcome)) {
        stop(master, RANKFARM_FAILED, bytes_of("an interpreter sent a damaged result"));
        return 0;
    }
    const rankfarm_result result = {id,
                                    (rankfarm_outcome)outcome.status,
                                    bytes_out(outcome.value),
                                    bytes_out(outcome.message),
                                    outcome.warnings,
                                    outcome.attempts,
                                    outcome.started,
                                    outcome.nanoseconds,
                                    rank,
                                    host_of(master, rank)};
    stop_unless(master,
                !master->sink->result || master->sink->result(master->sink->context, &result));
    return outcome.nanoseconds;
}

static void take_note(struct master *master, int rank, const struct record *record)
{
    const rankfarm_sink *sink = master->sink;
    struct cursor body = cursor_on(record->body);
    if (record->kind == RECORD_OUTPUT && sink->output) {
        const uint64_t id = cursor_count(&body);
        stop_unless(master,
                    sink->output(sink->context, id, rank, (rankfarm_bytes){body.at, body.left}));
    } else if (record->kind == RECORD_SOURCED && sink->sourced) {
        const rankfarm_bytes name = bytes_out(cursor_counted(&body));
        const rankfarm_bytes path = bytes_out(cursor_counted(&body));
        stop_unless(master,
                    sink->sourced(sink->context, name, path, (rankfarm_bytes){body.at, body.left}));
    } else if (record->kind == RECORD_RETURNED) {
        scheduler_returned(master->scheduler, worker_of(master, rank),
                           (uint32_t)cursor_count(&body));
        buffer_add(&master->returned, body.at, body.left);
        if (master->returned.failed)
            stop(master, RANKFARM_FAILED, bytes_of("the master ran out of memory"));
    } else if (record->kind == RECORD_FAILED) {
        stop(master, RANKFARM_FAILED, record->body);
    } else if (record->kind == RECORD_STOP) {
        stop_unless(master, false);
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
            take_note(master, rank, &record);
            continue;
        }
        nanoseconds += take_result(master, rank, cursor_on(record.body));
        results++;
    }
    if (results == 0)
        return;
    const double seconds = (double)nanoseconds * 1e-9;
    scheduler_finished(master->scheduler, worker_of(master, rank), results, seconds, report.size);
    master->pace = farm_pace(master->pace, seconds);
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
        if (!farm_greet(farm, &message) && message.number == farm->job)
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
        if (!master->peers[rank].engaged ||
            scheduler_held(master->scheduler, worker_of(master, rank)) == 0)
            continue;
        master->peers[rank].halting = true;
        master->halting++;
        if (rank == 0)
            supervisor_halt(farm->supervisor);
        else
            link_lend(farm->link, rank, MESSAGE_HALT, 0, (struct bytes){0});
    }
}

static void lose(struct master *master, int rank, const char *why)
{
    struct error words;
    if (rank < 0)
        error_set(&words, "MPI failed: %s", why);
    else
        error_set(&words, "lost rank %d on %s: %s", rank, host_of(master, rank), why);
    if (!master->farm->lost)
        stop(master, RANKFARM_LOST, bytes_of(words.text));
    master->farm->lost = true;
    if (rank > 0) {
        master->halting -= master->peers[rank].halting;
        master->peers[rank].engaged = master->peers[rank].halting = false;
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
        lose(master, rank, failure);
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
            lose(master, rank, why.text);
        }
    }
    return true;
}

static void run_loop(struct master *master)
{
    const rankfarm_sink *sink = master->sink;
    double active = master->watched = clock_seconds();
    for (;;) {
        bool news = collect(master);
        stop_unless(master, !farm_told_to_stop(master->farm));
        if (master->status == RANKFARM_DONE) {
            const enum action_kind action = dispatch(master);
            if (action == ACTION_FINISH)
                return;
            news |= action != ACTION_WAIT;
        } else if (!master->halted) {
            halt(master);
            news = true;
        }
        stop_unless(master, !sink->pause || sink->pause(sink->context));
        const double now = clock_seconds();
        if (!watch(master, now) || (master->halted && master->halting == 0))
            return;
        if (news)
            active = now;
        else
            farm_wait(master->farm, now - active, longest_wait, master->dry ? 0 : master->pace);
    }
}

static void announce_end(struct master *master)
{
    struct rankfarm_farm *farm = master->farm;
    const struct bytes why = bytes_of(master->status == RANKFARM_DONE ? "" : master->error->text);
    for (int rank = 1; rank < link_size(farm->link); rank++)
        link_lend(farm->link, rank, MESSAGE_END, master->status, why);
    if (!farm->lost && !farm_flush(farm))
        stop(master, RANKFARM_LOST, bytes_of("a rank cannot be reached"));
}

rankfarm_status master_run(struct rankfarm_farm *farm, const struct rules *rules,
                           struct bytes setup, const rankfarm_source *source,
                           const rankfarm_sink *sink, struct error *error)
{
    struct master master = {farm, rules, setup, source, sink, .error = error};
    master.scheduler = scheduler_new((uint32_t)rankfarm_farm_workers(farm));
    master.peers = calloc((size_t)link_size(farm->link), sizeof *master.peers);
    if (master.scheduler && master.peers)
        run_loop(&master);
    else
        stop(&master, RANKFARM_FAILED, bytes_of("the master ran out of memory"));
    if (farm->supervisor)
        supervisor_end(farm->supervisor);
    announce_end(&master);
    scheduler_free(master.scheduler);
    free(master.peers);
    buffer_free(&master.returned);
    buffer_free(&master.report);
    return master.status;
}
