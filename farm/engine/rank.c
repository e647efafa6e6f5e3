/* The loop of every rank but the master. */

#include <math.h>

#include "base/clock.h"
#include "base/units.h"
#include "engine/farm.h"

static const double longest_wait = 0.005;

/* The master is given longer than a rank is, because a slow file system can stall it. */
enum { MASTERS_PATIENCE = 5 };

struct rank {
    struct rankfarm_farm *farm;
    struct rules rules;
    struct buffer setup;
    bool engaged;
    bool stop_sent;
    double next_ping;
    double unanswered;
    double reported;
    double pace;
};

/* Returns false at the end of the job. */
static bool obey(struct rank *rank, struct message *message, enum run_status *status,
                 struct error *error)
{
    struct supervisor *supervisor = rank->farm->supervisor;
    struct cursor body = cursor_on(buffer_bytes(&message->body));
    switch (message->kind) {
    case MESSAGE_RULES:
        cursor_copy(&body, &rank->rules, sizeof rank->rules);
        return true;
    case MESSAGE_SETUP:
        rank->setup = message->body;
        message->body = (struct buffer){0};
        rank->engaged = true;
        supervisor_begin(supervisor, &rank->rules, buffer_bytes(&rank->setup));
        return true;
    case MESSAGE_BATCH:
        supervisor_add(supervisor, &message->body, message->number);
        return true;
    case MESSAGE_RECALL:
        supervisor_recall(supervisor, message->number);
        return true;
    case MESSAGE_CANCEL:
        supervisor_cancel(supervisor, message->number);
        return true;
    case MESSAGE_INTERRUPT:
        supervisor_interrupt(supervisor, message->number);
        return true;
    case MESSAGE_ANSWER:
        supervisor_answer(supervisor, message->number, buffer_bytes(&message->body));
        return true;
    case MESSAGE_HALT:
        supervisor_halt(supervisor);
        return true;
    case MESSAGE_END:
        *status = (enum run_status)message->number;
        return error_set(error, "%s", buffer_text(&message->body));
    default:
        rank->farm->closed = true;
        *status = farm_status(rank->farm, error);
        return false;
    }
}

static bool report(struct rank *rank)
{
    struct rankfarm_farm *farm = rank->farm;
    struct message message = {.kind = MESSAGE_REPORT, .number = farm->job};
    if (farm_told_to_stop(farm) && !rank->stop_sent) {
        record_begin(&message.body, RECORD_STOP, 0);
        rank->stop_sent = true;
    } else if (link_unsent_bytes(farm->link) >= MOST_UNSENT / 2 ||
               !supervisor_take_report(farm->supervisor, &message.body)) {
        return false;
    }
    link_send(farm->link, &message);
    const double now = clock_seconds();
    rank->pace = farm_pace(rank->pace, now - rank->reported);
    rank->reported = now;
    return true;
}

/* Pings tell the master that this rank lives, and this rank that the master does. */
static bool keep_in_touch(struct rank *rank, struct error *error)
{
    struct rankfarm_farm *farm = rank->farm;
    const double patience = farm->options.patience;
    int other;
    const char *failure = link_failure(farm->link, &other);
    if (failure)
        return error_set(error, "MPI failed: %s", failure);
    if (!rank->engaged || patience <= 0 || clock_seconds() < rank->next_ping)
        return true;
    const double interval = fmin(patience / 4, 1);
    rank->next_ping = clock_seconds() + interval;
    rank->unanswered = link_ping(farm->link, 0) ? rank->unanswered + interval : 0;
    if (rank->unanswered < MASTERS_PATIENCE * patience)
        return true;
    error_set(error, "rank 0 did not answer for %s, so rank %d gave up",
              units_duration(rank->unanswered).text, link_rank(farm->link));
    struct message farewell = {.kind = MESSAGE_GAVE_UP};
    buffer_add_text(&farewell.body, error->text);
    link_send(farm->link, &farewell);
    return false;
}

enum run_status rank_serve(struct rankfarm_farm *farm, struct error *error)
{
    struct rank rank = {.farm = farm};
    enum run_status status = farm_status(farm, error);
    if (status != RUN_DONE)
        return status;
    status = RUN_BROKEN;
    double active = clock_seconds();
    for (bool going = true; going;) {
        struct message message;
        if (link_receive(farm->link, 0, &message)) {
            going = obey(&rank, &message, &status, error);
            buffer_free(&message.body);
            active = clock_seconds();
            continue;
        }
        const bool stepped = supervisor_step(farm->supervisor);
        if (report(&rank) || stepped) {
            active = clock_seconds();
            continue;
        }
        /* With a batch in reserve, only an answer from the master is urgent. */
        const bool fed =
            supervisor_batches(farm->supervisor) > 1 && !supervisor_awaits_answer(farm->supervisor);
        farm_wait(farm, clock_seconds() - active + (fed ? 4 * longest_wait : 0), longest_wait,
                  fed ? rank.pace : 0, NULL);
        going = keep_in_touch(&rank, error);
    }
    farm->lost = status == RUN_BROKEN;
    farm->job++;
    supervisor_end(farm->supervisor);
    buffer_free(&rank.setup);
    return status;
}
