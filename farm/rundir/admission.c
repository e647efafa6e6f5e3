#include "rundir/admission.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "rundir/files.h"

/* All in seconds. */
static const double first_pause = 0.05;
static const double later_pause = 0.5;
static const double silent_wait = 2.5; /* a longer one is explained */
static const double rival_delay = 0.3; /* in which another job may remove the same dead claim */

static const struct occupant *surest(const struct occupancy *found)
{
    return found->opener.presence >= found->job.presence ? &found->opener : &found->job;
}

static void pause_looking(struct admission *admission)
{
    const struct occupant *other = surest(&admission->occupancy);
    const bool long_wait = clock_seconds() - admission->since > silent_wait;
    if (long_wait && !admission->told && *other->host) {
        struct notice note = {0};
        if (other->presence == PRESENCE_ALIVE)
            error_set(&note.words, "waiting for the job on %s, which is opening or closing %s",
                      other->host, admission->folder);
        else
            error_set(&note.words,
                      "%s was left by a run on %s; waiting up to %d s to see that it is dead",
                      admission->folder, other->host, STALE_SECONDS);
        admission->observer->note(&note);
        admission->told = true;
    }
    clock_sleep(long_wait ? later_pause : first_pause);
}

static void drop_claim(struct admission *admission)
{
    heartbeat_end(admission->claim, true);
    admission->claim = NULL;
}

/* The claim stays NULL if another job was quicker. That one may even have opened a round and let
 * the claim go since the last look, so this looks again. */
static bool try_claim(struct admission *admission, struct error *error)
{
    const struct path path = path_join(admission->folder, FILE_CLAIM);
    const bool inherited = admission->occupancy.claimed;
    uint64_t token;
    if (getrandom(&token, sizeof token, 0) < 0)
        return error_system(error, "cannot draw a random number");
    if (inherited && unlink(path.text) != 0 && errno != ENOENT)
        return error_system(error, "cannot write in %s", admission->folder);
    if (!(admission->claim = heartbeat_start(path.text, token | 1, (struct bytes){0}, error)))
        return errno == EEXIST || error_system(error, "cannot write in %s", admission->folder);
    if (inherited) {
        clock_sleep(rival_delay);
        heartbeat_beat(admission->claim);
    }
    if (!occupancy_look_at_jobs(&admission->occupancy, true, error))
        return false;
    if (heartbeat_is_lost(admission->claim) || admission->occupancy.job.presence != PRESENCE_NONE)
        drop_claim(admission);
    return true;
}

enum admitted admission_await(struct admission *admission, struct notice *why)
{
    struct occupancy *found = &admission->occupancy;
    found->reader.folder = admission->folder;
    if (admission->since > 0)
        pause_looking(admission);
    else
        admission->since = clock_seconds();
    for (;; pause_looking(admission)) {
        if (!occupancy_look(found, admission->joins, &why->words))
            return ADMITTED_NOT;
        const struct occupant *other = surest(found);
        if (other->presence == PRESENCE_NONE) {
            if (!try_claim(admission, &why->words))
                return ADMITTED_NOT;
            if (admission->claim)
                return ADMITTED_TO_OPEN;
        } else if (admission->joins && found->opener.presence == PRESENCE_NONE &&
                   found->open_round) {
            admission->round = found->open_round;
            return ADMITTED_TO_JOIN;
        } else if (other->presence == PRESENCE_ALIVE && (!admission->joins || found->old_opener)) {
            error_set(&why->words, "process %ld on %s", other->process, other->host);
            why->kind = found->old_opener ? NOTICE_OLD_RUN : NOTICE_IN_USE;
            return ADMITTED_NOT;
        }
        if (!admission->observer->may_wait(admission->observer))
            return ADMITTED_STOPPED;
    }
}

bool admission_holds_claim(struct admission *admission, struct error *error)
{
    return !heartbeat_is_lost(admission->claim) ||
           error_set(error, "%s was taken over by another run, so this one stops",
                     admission->folder);
}

void admission_end(struct admission *admission)
{
    drop_claim(admission);
    occupancy_free(&admission->occupancy);
}
