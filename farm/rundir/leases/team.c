#include "rundir/leases/team.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/container.h"
#include "rundir/files.h"
#include "rundir/job_files.h"

/* The seconds in which a job that writes the outputs must show that it is alive. */
static const double writer_patience = 3;

static uint8_t bit_of(uint64_t task)
{
    return (uint8_t)(1U << task % 8);
}

/* An inherited block may include tasks that this job was given and is running. */
static bool includes(const struct wanted *wanted, uint64_t task)
{
    const struct team *team = CONTAINER_OF(wanted, struct team, wanted);
    return ledger_wants(team->run->ledger, task, team->retry_failed) &&
           !(team->taken[task / 8] & bit_of(task));
}

bool team_take(struct team *team, uint64_t *task)
{
    if (!protocol_take(team->protocol, task))
        return false;
    team->taken[*task / 8] |= bit_of(*task);
    return true;
}

void team_finish(struct team *team, uint64_t task, double seconds)
{
    team->taken[task / 8] &= (uint8_t)~bit_of(task);
    protocol_finished(team->protocol, seconds);
}

void team_restore(struct team *team, uint64_t task)
{
    team->taken[task / 8] &= (uint8_t)~bit_of(task);
    protocol_restore(team->protocol, task);
}

static uint64_t own_job(const struct team *team)
{
    return team->run->ledger->stamp.job;
}

static struct bytes spell_lease(struct team *team)
{
    struct lease lease = protocol_lease(team->protocol);
    if (team->parting != LEASE_WORKING)
        lease.state = team->parting;
    team->body.size = 0;
    lease_put(&team->body, &lease);
    return buffer_bytes(&team->body);
}

static bool make_lease(struct team *team, struct error *error)
{
    const char *folder = team->run->folder;
    mkdir(path_join(folder, FILE_JOBS).text, 0777);
    team->lease = heartbeat_start(job_file(folder, own_job(team), JOB_LEASE).text, own_job(team),
                                  spell_lease(team), error);
    return team->lease != NULL;
}

static void publish(struct team *team)
{
    heartbeat_set(team->lease, spell_lease(team));
    heartbeat_beat(team->lease);
}

static bool check_round(struct team *team, struct error *error)
{
    team->ousted = !manifest_is_current(team->run->folder, team->run->manifest, error);
    return !team->ousted;
}

bool team_enter(struct team *team, const struct rundir *run, uint64_t workers, bool retry_failed,
                bool stays, struct error *error)
{
    const struct ledger *ledger = run->ledger;
    *team = (struct team){.shared = ledger->stamp.joined,
                          .run = run,
                          .wanted = {includes},
                          .retry_failed = retry_failed,
                          .stays = stays,
                          .reader.folder = run->folder};
    const struct protocol_setup setup = {own_job(team), ledger->stamp.round,
                                         workers,       ledger->tasks,
                                         &team->wanted, manifest_opener(run->manifest),
                                         stays};
    if (!(team->taken = calloc(ledger->tasks / 8 + 1, 1)) ||
        !(team->protocol = protocol_new(&setup, clock_seconds())))
        return error_memory(error);
    return make_lease(team, error) && check_round(team, error);
}

bool team_is_complete(const struct team *team)
{
    return ledger_count_wanted(team->run->ledger, team->retry_failed) == 0;
}

static void read_peer(struct team *team, uint64_t job)
{
    struct lease_reading found;
    if (lease_files_read(&team->reader, job, &found))
        protocol_read(team->protocol, job, found.whole ? &found.lease : NULL,
                      found.pulse.holder == HOLDER_DEAD);
}

/* Of several jobs that try, only one can remove the file. */
static void evict(struct team *team, uint64_t job)
{
    struct lease_reading found;
    if (lease_files_read(&team->reader, job, &found) &&
        unlink(job_file(team->run->folder, job, JOB_LEASE).text) == 0)
        protocol_inherit(team->protocol, &found.lease);
}

static bool leave_ask(const struct team *team, const struct ask *ask, struct error *error)
{
    const struct path path = ask_file(team->run->folder, ask);
    const int fd = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return (fd >= 0 && close(fd) == 0) || error_system(error, "cannot write %s", path.text);
}

static bool take_steps(struct team *team, struct error *error)
{
    for (;;) {
        const struct step step = protocol_next(team->protocol);
        switch (step.kind) {
        case STEP_WAIT:
            return true;
        case STEP_READ:
            read_peer(team, step.job);
            break;
        case STEP_EVICT:
            evict(team, step.job);
            break;
        case STEP_PUBLISH:
            publish(team);
            break;
        case STEP_ASK:
            if (!leave_ask(team, &step.ask, error))
                return false;
            break;
        case STEP_WITHDRAW:
            unlink(ask_file(team->run->folder, &step.ask).text);
            break;
        case STEP_REFRESH:
            if (!ledger_refresh(team->run->ledger, error))
                return false;
            protocol_refreshed(team->protocol, team_is_complete(team));
            break;
        }
    }
}

bool team_check(struct team *team, struct error *error)
{
    if (team->lease && !team->ousted && !heartbeat_is_lost(team->lease))
        return true;
    if (!check_round(team, error))
        return false;
    heartbeat_end(team->lease, false);
    team->shared = true;
    protocol_evicted(team->protocol);
    return make_lease(team, error) && take_steps(team, error);
}

bool team_look(struct team *team, struct error *error)
{
    const double now = clock_seconds();
    struct listing listing;
    if (!protocol_is_due(team->protocol, now))
        return true;
    if (!lease_files_list(&team->reader, &listing, error))
        return false;
    protocol_listed(team->protocol, now, &listing);
    team->shared |= protocol_peers(team->protocol) > 0;
    if (!take_steps(team, error))
        return false;
    heartbeat_set(team->lease, spell_lease(team));
    ledger_hear_of(team->run->ledger, protocol_heard(team->protocol));
    return true;
}

/* Finds another job, of an id below `below`, that is not known to be dead and whose state is among
 * the bits of `states`; or 0. */
static bool find_peer(struct team *team, unsigned states, uint64_t below, uint64_t *peer,
                      struct error *error)
{
    struct listing listing;
    *peer = 0;
    if (!lease_files_list(&team->reader, &listing, error))
        return false;
    for (size_t i = 0; i < listing.job_count && listing.jobs[i] < below && !*peer; i++) {
        struct lease_reading found;
        if (listing.jobs[i] != own_job(team) &&
            lease_files_read(&team->reader, listing.jobs[i], &found) &&
            found.pulse.holder != HOLDER_DEAD && states & 1U << found.lease.state)
            *peer = listing.jobs[i];
    }
    return true;
}

/* Whether a job goes on or ends, rather than standing still. */
static bool shows_life(struct team *team, uint64_t job)
{
    struct lease_reading found;
    unsigned long long first = 0;
    for (const double start = clock_seconds(); clock_seconds() < start + writer_patience;
         clock_sleep(0.05)) {
        if (!lease_files_read(&team->reader, job, &found) || (first && found.pulse.beat > first))
            return true;
        first = first ? first : found.pulse.beat;
    }
    return false;
}

static void announce(struct team *team, enum lease_state state)
{
    team->parting = state;
    publish(team);
}

/* Two writers would only do the same work twice. Of those that announce it together, the lowest id
 * writes. */
static bool elect_finisher(struct team *team, bool *writes, struct error *error)
{
    uint64_t rival;
    if (!find_peer(team, 1U << LEASE_FINISHING, UINT64_MAX, &rival, error))
        return false;
    if (!rival) {
        announce(team, LEASE_FINISHING);
        if (!find_peer(team, 1U << LEASE_FINISHING, own_job(team), &rival, error))
            return false;
    }
    *writes = !rival || team->stays || !shows_life(team, rival);
    if (*writes && team->parting != LEASE_FINISHING)
        announce(team, LEASE_FINISHING);
    return true;
}

/* Each says that it has left before it looks, so of jobs that are stopped together, at least one
 * finds that it is the last. */
static bool elect_last(struct team *team, bool *writes, struct error *error)
{
    uint64_t other;
    announce(team, LEASE_LEFT);
    if (!find_peer(team, ~(1U << LEASE_LEFT), UINT64_MAX, &other, error))
        return false;
    if ((*writes = !other))
        announce(team, LEASE_STOPPING);
    return true;
}

bool team_part(struct team *team, bool *writes, struct error *error)
{
    *writes = false;
    if (!team_check(team, error) || !check_round(team, error))
        return false;
    if (protocol_state(team->protocol) == PROTOCOL_RELIEVED)
        return true;
    if (team_is_complete(team))
        return elect_finisher(team, writes, error);
    return elect_last(team, writes, error) &&
           (!*writes || ledger_refresh(team->run->ledger, error));
}

void team_leave(struct team *team)
{
    uint64_t other;
    struct error ignored;
    const bool wrote = team->parting == LEASE_FINISHING || team->parting == LEASE_STOPPING;
    if (wrote && team->lease && !heartbeat_is_lost(team->lease) &&
        find_peer(team, ~(1U << LEASE_LEFT), UINT64_MAX, &other, &ignored) && !other)
        lease_files_clear(team->run->folder, &ignored);
    heartbeat_end(team->lease, team->parting != LEASE_LEFT);
    protocol_free(team->protocol);
    free(team->taken);
    lease_reader_free(&team->reader);
    buffer_free(&team->body);
    *team = (struct team){0};
}
