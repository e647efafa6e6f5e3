#include "rundir/chore.h"

#include <errno.h>

#include "base/clock.h"
#include "base/container.h"

static void repeat(struct thread *thread)
{
    struct chore *chore = CONTAINER_OF(thread, struct chore, thread);
    pthread_mutex_lock(&chore->mutex);
    while (chore->running) {
        const struct timespec until = clock_span(clock_seconds() + chore->interval);
        if (pthread_cond_timedwait(&chore->wake, &chore->mutex, &until) != ETIMEDOUT)
            continue;
        pthread_mutex_unlock(&chore->mutex);
        chore->work(chore);
        pthread_mutex_lock(&chore->mutex);
    }
    pthread_mutex_unlock(&chore->mutex);
}

bool chore_start_every(struct chore *chore, double interval, void (*work)(struct chore *chore),
                       struct error *error)
{
    *chore = (struct chore){work, interval, .mutex = PTHREAD_MUTEX_INITIALIZER, .running = true};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&chore->wake, &monotonic);
    if (thread_start(&chore->thread, repeat, error))
        return true;
    return chore->running = false;
}

void chore_stop(struct chore *chore)
{
    if (!chore->running)
        return;
    pthread_mutex_lock(&chore->mutex);
    chore->running = false;
    pthread_cond_signal(&chore->wake);
    pthread_mutex_unlock(&chore->mutex);
    thread_join(&chore->thread);
}
