#include "cli/connecting.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/container.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/stop.h"
#include "launch/foreground_socket.h"
#include "launch/surroundings.h"
#include "rundir/chore.h"

static const double tick = 0.25, first_reminder = 20, grace_after_stop = 5;

/* Time is counted in ticks, so a suspension does not add to it. */
static struct connecting {
    struct chore chore;
    struct launch launch;
    double seconds;
    double stopped_seconds;
    double reminder_due;
    double limit;
} connecting;

/* Rank 1 speaks too, since rank 0 may be the one that is missing. */
static void say(const struct connecting *self, const char *sequel)
{
    if (self->launch.rank <= 1)
        log_note("rank %d has waited %s for MPI to connect all %d ranks; %s", self->launch.rank,
                 units_duration(self->seconds).text, self->launch.size, sequel);
}

static _Noreturn void give_up(const struct connecting *self, const char *why)
{
    say(self, why);
    foreground_tell(EXIT_RESUME);
    clock_sleep(self->launch.rank == 0 ? 0.1 : 1); /* the first exit ends all ranks */
    _exit(EXIT_RESUME);
}

static void watch(struct chore *chore)
{
    struct connecting *self = CONTAINER_OF(chore, struct connecting, chore);
    self->seconds += tick;
    self->stopped_seconds += stop_is_due() ? tick : 0;
    if (self->stopped_seconds >= grace_after_stop)
        give_up(self, "it was told to stop, and no task has run");
    if (self->seconds >= self->limit)
        give_up(self, "it gives up at ten times --host-timeout. See rankfarm doctor");
    if (self->seconds >= self->reminder_due) {
        say(self, "one may not have started, or its host cannot be reached");
        self->reminder_due *= 3;
    }
}

void connecting_begin(double patience)
{
    struct error ignored; /* MPI can start without it */
    patience = patience > 0 ? patience : INFINITY;
    connecting = (struct connecting){.launch = surroundings_launch(),
                                     .reminder_due = fmin(first_reminder, fmax(patience, 5)),
                                     .limit = fmax(10 * patience, first_reminder)};
    if (connecting.launch.size > 1)
        chore_start_every(&connecting.chore, tick, watch, &ignored);
}

void connecting_end(void)
{
    chore_stop(&connecting.chore);
}
