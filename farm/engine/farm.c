#include "engine/farm.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "config.h"
#include "engine/convert.h"

enum { MOST_RANKS_WITH_WORKING_MASTER = 128 };

const char *rankfarm_version(void)
{
    return PACKAGE_VERSION;
}

void farm_wait(const struct rankfarm_farm *farm, double quiet, double longest, double pace,
               const struct pollfd *wake)
{
    const double shortest = 50e-6, laziest = 0.02, quick_pace = 0.05;
    double seconds = fmin(fmax(quiet / 4, shortest), longest);
    if (link_size(farm->link) == 1)
        seconds = laziest;
    else if (link_is_streaming(farm->link))
        seconds = fmin(seconds, fmax(shortest, quiet / 20000)); /* slower if it is stuck */
    else if (link_unsent(farm->link) == 0 && link_arriving(farm->link) == 0)
        seconds = fmax(seconds, fmin(fmax(quiet / 50, (pace - quick_pace) / 10), laziest));
    struct pollfd events = wake ? *wake : (struct pollfd){.fd = -1};
    const struct timespec span = clock_span(seconds);
    if (farm->supervisor)
        supervisor_wait(farm->supervisor, seconds, wake);
    else
        ppoll(&events, 1, &span, NULL);
}

bool farm_greet(struct rankfarm_farm *farm, struct message *message)
{
    if (message->kind != MESSAGE_HELLO)
        return false;
    free(farm->hosts[message->rank]);
    farm->hosts[message->rank] = strdup(buffer_text(&message->body));
    return true;
}

/* Waits for the sends to complete and for `goodbyes` ranks to say so. */
static bool settle(struct rankfarm_farm *farm, int goodbyes)
{
    int rank;
    for (double heard = clock_seconds(); !farm->lost;) {
        struct message message;
        const size_t unsent = link_unsent(farm->link);
        if (link_receive(farm->link, 0, &message)) {
            goodbyes -= !farm_greet(farm, &message) && message.kind == MESSAGE_GOODBYE;
            buffer_free(&message.body);
            heard = clock_seconds();
            continue;
        }
        if (goodbyes == 0 && link_unsent(farm->link) == 0)
            return true;
        heard = link_unsent(farm->link) < unsent ? clock_seconds() : heard;
        const double quiet = clock_seconds() - heard;
        farm->lost = link_failure(farm->link, &rank) ||
                     (farm->options.patience > 0 && quiet > fmax(farm->options.patience, 15));
        clock_sleep(fmin(fmax(quiet / 4, 50e-6), 0.005));
    }
    return false;
}

bool farm_flush(struct rankfarm_farm *farm)
{
    return link_unsent(farm->link) == 0 || settle(farm, 0);
}

static void free_farm(struct rankfarm_farm *farm)
{
    for (int rank = 0; farm->hosts && rank < link_size(farm->link); rank++)
        free(farm->hosts[rank]);
    free(farm->hosts);
    supervisor_free(farm->supervisor);
    link_close(farm->link, farm->lost);
    free(farm);
}

static bool introduce(struct rankfarm_farm *farm)
{
    char name[256] = {0};
    gethostname(name, sizeof name - 1);
    if (link_rank(farm->link) > 0) {
        struct message hello = {.kind = MESSAGE_HELLO};
        buffer_add_text(&hello.body, name);
        link_send(farm->link, &hello);
        return true;
    }
    farm->hosts = calloc((size_t)link_size(farm->link), sizeof *farm->hosts);
    return farm->hosts && (farm->hosts[0] = strdup(name));
}

rankfarm_farm *rankfarm_farm_open(MPI_Comm communicator, const rankfarm_options *options,
                                  rankfarm_error *public_error)
{
    struct error error;
    struct rankfarm_farm *farm = calloc(1, sizeof *farm);
    error_memory(&error);
    if (!farm || !(farm->link = link_open(communicator, &error))) {
        error_out(&error, public_error);
        free(farm);
        return NULL;
    }
    if (options)
        farm->options = *options;
    const int size = link_size(farm->link);
    farm->first_worker =
        size > MOST_RANKS_WITH_WORKING_MASTER || (size > 1 && farm->options.dedicated_master);
    const struct supervisor_options hosting = {farm->options.program, farm->options.threads,
                                               DETACHED};
    if ((link_rank(farm->link) < farm->first_worker ||
         (farm->supervisor = supervisor_new(&hosting))) &&
        introduce(farm))
        return farm;
    error_out(&error, public_error);
    free_farm(farm);
    return NULL;
}

enum run_status farm_status(const struct rankfarm_farm *farm, struct error *error)
{
    if (farm->lost)
        return error_set(error, "the farm has lost a rank"), RUN_BROKEN;
    if (farm->closed)
        return error_set(error, "the farm is closed"), RUN_CLOSED;
    return RUN_DONE;
}

/* Each rank says goodbye after its interpreter has ended, so none outlives rank 0's return. */
bool rankfarm_farm_close(rankfarm_farm *farm)
{
    if (!farm)
        return true;
    const bool master = link_rank(farm->link) == 0;
    const int others = master ? link_size(farm->link) - 1 : 0;
    for (int rank = 1; rank <= others && !farm->lost; rank++)
        link_send(farm->link, &(struct message){.rank = rank, .kind = MESSAGE_CLOSE});
    while (!master && !farm->lost && !farm->closed)
        rankfarm_farm_run(farm, NULL, NULL, NULL, NULL);
    supervisor_free(farm->supervisor);
    farm->supervisor = NULL;
    if (!master && !farm->lost)
        link_send(farm->link, &(struct message){.kind = MESSAGE_GOODBYE});
    const bool whole = settle(farm, others);
    free_farm(farm);
    return whole;
}

int rankfarm_farm_workers(const rankfarm_farm *farm)
{
    return link_size(farm->link) - farm->first_worker;
}
