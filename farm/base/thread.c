#include "base/thread.h"

#include <errno.h>
#include <signal.h>

static void *run(void *argument)
{
    struct thread *thread = argument;
    thread->work(thread);
    return NULL;
}

bool thread_start(struct thread *thread, void (*work)(struct thread *thread), struct error *error)
{
    thread->work = work;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(&thread->id, NULL, run, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return cause == 0 || error_system(error, "cannot start a thread");
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->id, NULL);
}
