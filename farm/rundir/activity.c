#include "rundir/activity.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/container.h"
#include "rundir/job_files.h"
#include "rundir/running_file.h"

static const double look_interval = 0.1, write_interval = 1;

static struct activity *activity_of(struct handler *handler)
{
    return CONTAINER_OF(handler, struct activity, handler);
}

static void write_running(struct chore *writer)
{
    struct activity *self = CONTAINER_OF(writer, struct activity, writer);
    if (!self->changed || clock_seconds() < self->written + write_interval)
        return;
    struct buffer tasks = {0};
    pthread_mutex_lock(&self->mutex);
    buffer_add_bytes(&tasks, buffer_bytes(&self->running));
    self->changed = false;
    pthread_mutex_unlock(&self->mutex);
    if (tasks.size > 0 || self->has_file) {
        running_file_write(self->run->folder, &self->run->ledger->stamp, buffer_bytes(&tasks));
        self->written = clock_seconds();
    }
    self->has_file = tasks.size > 0;
    buffer_free(&tasks);
}

/* `task` is NULL if the rank runs none, as far as is known. */
static void set_running(struct activity *self, int rank, const struct running_task *task)
{
    struct running_task *tasks = (struct running_task *)self->running.data;
    const size_t count = self->running.size / sizeof *tasks;
    size_t at = 0;
    while (at < count && tasks[at].rank != (uint64_t)rank)
        at++;
    if (at == count && !task)
        return;
    pthread_mutex_lock(&self->mutex);
    if (at < count) {
        tasks[at] = tasks[count - 1];
        self->running.size -= sizeof *tasks;
    }
    if (task)
        buffer_add(&self->running, task, sizeof *task);
    self->changed = true;
    pthread_mutex_unlock(&self->mutex);
}

static void see_running(struct activity *self, const struct inquiry *inquiry)
{
    struct running_task task = {inquiry->task, (uint64_t)inquiry->asker.rank,
                                .heard = clock_calendar()};
    struct cursor body = cursor_on(inquiry->body);
    struct error ignored; /* the run can do without the view */
    cursor_copy(&body, &task.progress, sizeof task.progress);
    snprintf(task.host, sizeof task.host, "%s", inquiry->host);
    set_running(self, inquiry->asker.rank, &task);
    if (!self->writer.running)
        chore_start_every(&self->writer, look_interval, write_running, &ignored);
}

static void see_start(struct activity *self, const struct inquiry *inquiry)
{
    struct start_interval start;
    struct cursor body = cursor_on(inquiry->body);
    cursor_copy(&body, &start, sizeof start);
    if (start.from > 0 && start.until > start.from)
        ledger_record_start(self->run->ledger, (uint32_t)inquiry->asker.rank, start.from,
                            start.until - start.from);
}

static bool hear(struct handler *handler, struct master *master, const struct inquiry *inquiry)
{
    (void)master;
    if (inquiry->topic == TOPIC_RUNNING)
        see_running(activity_of(handler), inquiry);
    else if (inquiry->topic == TOPIC_INTERPRETER_ENDED)
        set_running(activity_of(handler), inquiry->asker.rank, NULL);
    else if (inquiry->topic == TOPIC_STARTED)
        see_start(activity_of(handler), inquiry);
    else
        return false;
    return true;
}

static void see_result(struct handler *handler, struct master *master, const struct result *result)
{
    (void)master;
    if (activity_of(handler)->running.size > 0)
        set_running(activity_of(handler), result->rank, NULL);
}

void activity_open(struct activity *activity, const struct rundir *run, struct handler *next)
{
    struct error ignored;
    *activity = (struct activity){{.hear = hear, .result = see_result, .next = next},
                                  run,
                                  .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!run->ledger->stamp.joined)
        job_files_remove(run->folder, JOB_RUNNING, &ignored);
}

void activity_close(struct activity *activity)
{
    chore_stop(&activity->writer);
    if (activity->has_file)
        running_file_write(activity->run->folder, &activity->run->ledger->stamp, (struct bytes){0});
    buffer_free(&activity->running);
}
