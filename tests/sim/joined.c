#include "joined.h"

#include <math.h>
#include <stdlib.h>

#include "base/container.h"
#include "late_folder.h"
#include "rundir/leases/protocol.h"
#include "simulator.h"

static const double tick = 0.02, patience = 3600;

enum stage { QUEUED, AWAKE, SUSPENDED, KILLED, GONE };

struct started_task {
    double end; /* on its job's clock of work, which stands still in a suspension */
    uint32_t task;
};

struct job {
    struct wanted wanted;
    struct world *world;
    uint64_t id;
    uint32_t workers;
    double start, lag, clock_offset, clock_rate;
    double kill, suspend, wake; /* INFINITY for never */

    enum stage stage;
    struct protocol *protocol;
    uint8_t *own;           /* a bit for each task that it has taken */
    double refreshed;       /* it knows the results up to this time */
    uint32_t entries_read;  /* of all jobs' */
    uint32_t first_unknown; /* task */
    uint32_t *queue;        /* a ring of `workers` tasks that wait */
    uint32_t queue_first, queued;
    struct started_task *heap;
    uint32_t running;
    double worked; /* its clock of work */
    double owed;   /* the master's time that it has yet to spend */
    double next_beat;
    double orphaned; /* for which its lease has outlived it beside a job that was awake */
};

struct world {
    const struct joined_simulation *given;
    struct joined_result result;
    struct late_folder *folder;
    struct job *jobs;
    uint64_t opener;
    double *recorded; /* for each task, when it first was */
    bool *started;
    uint32_t entries;
    double now;
    double job_seconds;
};

static bool owns(const struct job *job, uint64_t task)
{
    return job->own[task / 8] >> task % 8 & 1;
}

static void toggle_own(struct job *job, uint64_t task)
{
    job->own[task / 8] ^= (uint8_t)(1U << task % 8);
}

static bool includes(const struct wanted *wanted, uint64_t task)
{
    const struct job *job = CONTAINER_OF(wanted, struct job, wanted);
    return !owns(job, task) && job->world->recorded[task] > job->refreshed;
}

/* The folder. */

static double seen(const struct job *job)
{
    return job->world->now - job->lag;
}

static void touch(struct job *job, uint32_t files)
{
    job->world->result.touches += files;
    job->owed += files * job->world->given->file_cost;
}

static void set_lease(struct job *job)
{
    const struct lease lease = protocol_lease(job->protocol);
    late_folder_set(job->world->folder, job->id, &lease);
}

static void publish(struct job *job)
{
    set_lease(job);
    late_folder_beat(job->world->folder, job->id, job->world->now);
}

/* Returns whether the run is complete. */
static bool refresh(struct job *job)
{
    const struct world *world = job->world;
    if (job->protocol)
        touch(job, (uint32_t)protocol_peers(job->protocol));
    job->owed += (world->entries - job->entries_read) * world->given->entry_cost;
    job->entries_read = world->entries;
    job->refreshed = seen(job);
    for (uint32_t *task = &job->first_unknown; *task < world->given->tasks; ++*task)
        if (world->recorded[*task] > (owns(job, *task) ? world->now : job->refreshed))
            return false;
    return true;
}

static void take_steps(struct job *job)
{
    struct world *world = job->world;
    for (struct step step; (step = protocol_next(job->protocol)).kind != STEP_WAIT;) {
        const struct lease *lease = late_folder_read(world->folder, step.job, seen(job));
        touch(job, 1);
        if (step.kind == STEP_READ && lease) {
            protocol_read(job->protocol, step.job, lease, false);
        } else if (step.kind == STEP_EVICT && lease &&
                   late_folder_remove(world->folder, step.job, world->now)) {
            world->result.evictions++;
            protocol_inherit(job->protocol, lease);
        } else if (step.kind == STEP_PUBLISH) {
            publish(job);
        } else if (step.kind == STEP_ASK) {
            late_folder_ask(world->folder, &step.ask, world->now);
        } else if (step.kind == STEP_WITHDRAW) {
            late_folder_withdraw(world->folder, &step.ask, world->now);
        } else if (step.kind == STEP_REFRESH) {
            protocol_refreshed(job->protocol, refresh(job));
        }
    }
}

static double own_clock(const struct job *job)
{
    return job->clock_offset + job->clock_rate * job->world->now;
}

static void look(struct job *job)
{
    const struct listing listing = late_folder_list(job->world->folder, seen(job));
    touch(job, 1);
    protocol_listed(job->protocol, own_clock(job), &listing);
    take_steps(job);
    set_lease(job);
}

/* The workers. */

static void start_queued(struct job *job, double when)
{
    struct world *world = job->world;
    const uint32_t task = job->queue[job->queue_first];
    job->queue_first = (job->queue_first + 1) % job->workers;
    job->queued--;
    world->result.repeated += world->started[task];
    world->started[task] = true;
    const struct started_task started = {when + world->given->seconds[task], task};
    uint32_t at = job->running++;
    for (; at > 0 && started.end < job->heap[(at - 1) / 2].end; at = (at - 1) / 2)
        job->heap[at] = job->heap[(at - 1) / 2];
    job->heap[at] = started;
}

static struct started_task take_earliest(struct job *job)
{
    struct started_task *heap = job->heap;
    const struct started_task first = heap[0], last = heap[--job->running];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < job->running; at = child) {
        child += child + 1 < job->running && heap[child + 1].end < heap[child].end;
        if (heap[child].end >= last.end)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

/* A worker whose next task was waiting starts it at once, unless the master is behind. */
static void collect(struct job *job)
{
    struct world *world = job->world;
    while (job->running > 0 && job->heap[0].end <= job->worked && job->owed < tick) {
        const struct started_task done = take_earliest(job);
        const double seconds = world->given->seconds[done.task];
        job->owed += world->given->task_cost;
        world->entries++;
        if (isinf(world->recorded[done.task])) {
            world->recorded[done.task] = world->result.elapsed = world->now;
            world->result.unrecorded--;
            world->result.busy += seconds;
        }
        protocol_finished(job->protocol, seconds);
        if (job->queued > 0)
            start_queued(job, fmax(done.end, job->worked - tick));
    }
}

static void dispatch(struct job *job)
{
    while (protocol_has_excess(job->protocol) && job->queued > 0) {
        const uint32_t task = job->queue[(job->queue_first + --job->queued) % job->workers];
        toggle_own(job, task);
        protocol_restore(job->protocol, task);
    }
    for (uint64_t task; job->queued < job->workers && protocol_take(job->protocol, &task);) {
        toggle_own(job, task);
        job->queue[(job->queue_first + job->queued++) % job->workers] = (uint32_t)task;
        if (job->running < job->workers)
            start_queued(job, job->worked + job->owed);
    }
}

/* A job's life. */

static void enter(struct job *job)
{
    struct world *world = job->world;
    const struct protocol_setup setup = {
        job->id, 1, job->workers, world->given->tasks, &job->wanted, world->opener, false};
    job->own = calloc(world->given->tasks / 8 + 1, 1);
    job->queue = calloc(job->workers, sizeof *job->queue);
    job->heap = calloc(job->workers, sizeof *job->heap);
    if (!job->own || !job->queue || !job->heap)
        abort();
    refresh(job);
    if (!(job->protocol = protocol_new(&setup, own_clock(job))))
        abort();
    publish(job);
    job->stage = AWAKE;
}

static void work(struct job *job)
{
    struct world *world = job->world;
    if (!late_folder_has(world->folder, job->id)) {
        protocol_evicted(job->protocol);
        publish(job);
        take_steps(job);
    }
    if (world->now >= job->next_beat) {
        late_folder_beat(world->folder, job->id, world->now);
        world->result.touches++;
        job->next_beat = world->now + 1 / job->clock_rate;
    }
    world->job_seconds += tick;
    job->worked += tick;
    job->owed = fmax(job->owed - tick, 0);
    if (job->owed >= tick)
        return;
    collect(job);
    if (protocol_is_due(job->protocol, own_clock(job)))
        look(job);
    dispatch(job);
    const enum protocol_state state = protocol_state(job->protocol);
    if (state == PROTOCOL_RELIEVED || state == PROTOCOL_FINISHED) {
        late_folder_remove(world->folder, job->id, world->now);
        world->result.last_departure = world->now;
        job->stage = GONE;
    }
}

/* `watched` is whether some job is awake. */
static void advance(struct job *job, bool watched)
{
    struct world *world = job->world;
    struct joined_result *result = &world->result;
    const double now = world->now;
    if (job->stage == QUEUED && now >= job->start)
        enter(job);
    if (job->stage == AWAKE && now >= fmin(job->kill, job->suspend)) {
        job->stage = now >= job->kill ? KILLED : SUSPENDED;
        ++*(job->stage == KILLED ? &result->kills : &result->suspensions);
        job->suspend = INFINITY;
        result->last_fault = now;
    }
    if (job->stage == SUSPENDED && now >= job->wake)
        job->stage = AWAKE;
    if (job->stage == AWAKE)
        work(job);
    if (job->stage == KILLED && watched && late_folder_has(world->folder, job->id))
        result->longest_takeover = fmax(result->longest_takeover, job->orphaned += tick);
}

static struct job draw_job(struct world *world, uint64_t id, uint64_t *seed)
{
    const struct joined_simulation *given = world->given;
    struct job job = {{includes}, world, id, given->workers, .kill = INFINITY, .suspend = INFINITY};
    if (given->uneven)
        job.workers = 1 + (uint32_t)(given->workers * simulated_random(seed));
    job.lag = given->lateness * simulated_random(seed);
    /* A job joins only once it sees the opener's lease. */
    if (id != world->opener)
        job.start = tick + job.lag + given->arrivals * simulated_random(seed);
    job.clock_offset = 1e5 * simulated_random(seed);
    job.clock_rate = 1 + given->drift * (2 * simulated_random(seed) - 1);
    if (simulated_random(seed) < given->killed)
        job.kill = given->faults_end * simulated_random(seed);
    if (simulated_random(seed) < given->suspended)
        job.suspend = given->faults_end * simulated_random(seed);
    job.wake = job.suspend + 60 * simulated_random(seed);
    return job;
}

static void pass_time(struct world *world)
{
    for (bool watched = false; !world->result.all_gone && world->now < patience;
         world->now += tick) {
        uint32_t stages[GONE + 1] = {0};
        for (struct job *job = world->jobs; job < world->jobs + world->given->jobs; job++) {
            advance(job, watched);
            stages[job->stage]++;
        }
        watched = stages[AWAKE] > 0;
        world->result.all_gone = stages[KILLED] + stages[GONE] == world->given->jobs;
    }
}

struct joined_result simulate_joined(const struct joined_simulation *given)
{
    uint64_t seed = given->seed;
    struct world world = {given,
                          {.unrecorded = given->tasks},
                          late_folder_new(given->jobs, given->lateness),
                          calloc(given->jobs, sizeof *world.jobs),
                          1 + (uint64_t)(given->jobs * simulated_random(&seed)),
                          calloc(given->tasks, sizeof *world.recorded),
                          .started = calloc(given->tasks, sizeof *world.started)};
    if (!world.jobs || !world.recorded || !world.started)
        abort();
    for (uint32_t task = 0; task < given->tasks; task++)
        world.recorded[task] = INFINITY;
    for (uint32_t i = 0; i < given->jobs; i++)
        world.jobs[i] = draw_job(&world, i + 1, &seed);

    pass_time(&world);

    double workers = 0;
    for (struct job *job = world.jobs; job < world.jobs + given->jobs; job++) {
        workers += job->workers;
        protocol_free(job->protocol);
        free(job->own);
        free(job->queue);
        free(job->heap);
    }
    world.result.busy /= workers * world.result.elapsed;
    world.result.touches /= world.job_seconds;
    late_folder_free(world.folder);
    free(world.jobs);
    free(world.recorded);
    free(world.started);
    return world.result;
}
