#include "rundir/chore.h"

#include <errno.h>
#include <signal.h>

#include "base/clock.h"

static void *repeat(void *argument)
{
    struct chore *chore = argument;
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
    return NULL;
}

bool chore_start_every(struct chore *chore, double interval, void (*work)(struct chore *chore),
                       struct error *error)
{
    *chore = (struct chore){work, interval, .mutex = PTHREAD_MUTEX_INITIALIZER, .running = true};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&chore->wake, &monotonic);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(&chore->thread, NULL, repeat, chore);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause == 0)
        return true;
    chore->running = false;
    errno = cause;
    return error_system(error, "cannot start a thread");
}

void chore_stop(struct chore *chore)
{
    if (!chore->running)
        return;
    pthread_mutex_lock(&chore->mutex);
    chore->running = false;
    pthread_cond_signal(&chore->wake);
    pthread_mutex_unlock(&chore->mutex);
    pthread_join(chore->thread, NULL);
}
