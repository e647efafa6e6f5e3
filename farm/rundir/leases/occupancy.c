#include "rundir/leases/occupancy.h"

#include <stdio.h>

#include "base/clock.h"
#include "rundir/files.h"

/* All in seconds. */
static const double dying = 2; /* a job that was just killed may hold its lock for a moment */
static const double longest_empty = 3; /* a file is filled as soon as it is made */
static const double worst_skew = 3600; /* between two hosts' clocks */

struct sighting {
    uint64_t job; /* 0 for the claim */
    unsigned long long token;
    unsigned long long beat;
    double since; /* it has had this beat */
    bool moved;
};

static struct sighting *find_sighting(struct occupancy *occupancy, uint64_t job,
                                      const struct pulse *pulse)
{
    struct buffer *all = &occupancy->sightings;
    for (size_t at = 0;; at += sizeof(struct sighting)) {
        if (at == all->size)
            buffer_add(all,
                       &(struct sighting){job, pulse->token, pulse->beat, clock_seconds(), false},
                       sizeof(struct sighting));
        if (all->failed)
            return NULL;
        struct sighting *sighting = (struct sighting *)(all->data + at);
        if (sighting->job == job)
            return sighting;
    }
}

static double age_of(const struct pulse *pulse)
{
    return clock_calendar() - (double)pulse->changed;
}

static enum presence judge(struct occupancy *occupancy, uint64_t job, const struct pulse *pulse)
{
    struct sighting *seen = find_sighting(occupancy, job, pulse);
    if (!seen)
        return PRESENCE_UNSURE;
    if (pulse->token != seen->token || pulse->beat != seen->beat)
        *seen = (struct sighting){job, pulse->token, pulse->beat, clock_seconds(), true};
    const double still = clock_seconds() - seen->since;
    const bool locked = pulse->holder == HOLDER_ALIVE;
    if (pulse->holder == HOLDER_DEAD || still > (pulse->token ? STALE_SECONDS : longest_empty))
        return PRESENCE_NONE;
    if (seen->moved || (locked && still > dying))
        return PRESENCE_ALIVE;
    return !locked && age_of(pulse) > worst_skew ? PRESENCE_NONE : PRESENCE_UNSURE;
}

static void note_occupant(struct occupant *surest, enum presence presence,
                          const struct pulse *pulse)
{
    if (presence <= surest->presence)
        return;
    *surest = (struct occupant){presence, .process = pulse->process};
    snprintf(surest->host, sizeof surest->host, "%s", pulse->host);
}

static bool seems_alive(const struct pulse *pulse)
{
    return pulse->holder == HOLDER_UNKNOWN ? age_of(pulse) < STALE_SECONDS
                                           : pulse->holder == HOLDER_ALIVE;
}

static bool read_claim(struct lease_reader *reader, struct pulse *pulse)
{
    return pulse_read(path_join(reader->folder, FILE_CLAIM).text, &reader->storage, pulse);
}

/* The claim is read first: its holder makes a lease before it lets go. */
bool occupancy_look(struct occupancy *occupancy, bool hasty, struct error *error)
{
    struct pulse claim;
    occupancy->opener = (struct occupant){0};
    /* Listing a folder makes NFS forget which names it was missing. */
    if (!file_list(occupancy->reader.folder, &occupancy->reader.names, error))
        return false;
    occupancy->claimed = read_claim(&occupancy->reader, &claim);
    occupancy->old_opener = claim.bare;
    if (occupancy->claimed)
        note_occupant(&occupancy->opener, judge(occupancy, 0, &claim), &claim);
    return occupancy_look_at_jobs(occupancy, hasty, error);
}

bool occupancy_look_at_jobs(struct occupancy *occupancy, bool hasty, struct error *error)
{
    struct listing listing;
    occupancy->job = (struct occupant){0};
    occupancy->open_round = 0;
    if (!lease_files_list(&occupancy->reader, &listing, error))
        return false;
    for (size_t i = 0; i < listing.job_count && !(hasty && occupancy->open_round); i++) {
        struct lease_reading found;
        if (!lease_files_read(&occupancy->reader, listing.jobs[i], &found) ||
            found.lease.state == LEASE_LEFT)
            continue;
        const enum presence presence = judge(occupancy, listing.jobs[i], &found.pulse);
        note_occupant(&occupancy->job, presence, &found.pulse);
        if (lease_is_open(found.lease.state) && found.lease.round > occupancy->open_round &&
            (presence == PRESENCE_ALIVE ||
             (presence == PRESENCE_UNSURE && seems_alive(&found.pulse))))
            occupancy->open_round = found.lease.round;
    }
    return !occupancy->sightings.failed || error_memory(error);
}

void occupancy_free(struct occupancy *occupancy)
{
    lease_reader_free(&occupancy->reader);
    buffer_free(&occupancy->sightings);
}

static bool has_job(struct lease_reader *reader, uint64_t job)
{
    struct lease_reading found;
    return lease_files_read(reader, job, &found) && found.lease.state != LEASE_LEFT &&
           seems_alive(&found.pulse);
}

bool occupancy_has_job(const char *folder, uint64_t job)
{
    struct lease_reader reader = {.folder = folder};
    const bool live = has_job(&reader, job);
    lease_reader_free(&reader);
    return live;
}

bool occupancy_is_live(const char *folder)
{
    struct lease_reader reader = {.folder = folder};
    struct pulse claim;
    struct listing listing;
    struct error ignored;
    bool live = read_claim(&reader, &claim) && seems_alive(&claim);
    lease_files_list(&reader, &listing, &ignored);
    for (size_t i = 0; i < listing.job_count && !live; i++)
        live = has_job(&reader, listing.jobs[i]);
    lease_reader_free(&reader);
    return live;
}
